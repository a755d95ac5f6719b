"""Measuring models: the probe, the audit and whole experiments."""
