"""Side-by-side measurements against the alternatives. Run `python -m benchmarks --help`."""
