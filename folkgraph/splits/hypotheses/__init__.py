"""Proposing lexica and testing them."""
