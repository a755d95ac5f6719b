"""What the other packages need to know of English."""
