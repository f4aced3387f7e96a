"""From records to every output. `steps.py` lists the steps."""
