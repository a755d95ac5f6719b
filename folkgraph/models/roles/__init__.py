"""One adapter for each job that a model does."""
