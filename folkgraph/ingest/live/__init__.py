"""Searching Reddit and X for the sentences that StereoKG looks for."""
