"""The splits on disk, and ranking their posts."""
