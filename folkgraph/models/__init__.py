"""One adapter for each model role."""
