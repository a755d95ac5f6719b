"""What the other packages need to know of English. It needs none of them, and no model."""
