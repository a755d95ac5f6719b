"""Figures that sum many claims up."""
