"""Measuring models: the probe, faithfulness and whole experiments."""
