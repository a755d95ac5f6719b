"""The work of each stage. `plan.py` lists them in order, and `runner.py` runs them."""
