"""Queued work, and the workers that run it."""
