"""The read-only HTTP API and its dashboard. Both see only what the export holds, and so nothing private."""
