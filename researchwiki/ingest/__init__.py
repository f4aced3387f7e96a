"""A source's way in: pick, fetch, parse, register, write and check. `scheduler.py` drives them."""
