"""The typed values that stages pass on. Nothing here imports an SDK, a parser or storage."""
