"""Which sources an explanation is about and rests on, and how far behind it is."""
