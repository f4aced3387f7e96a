"""Which papers a run takes, by the feed and by what the reader ticked and rated."""
