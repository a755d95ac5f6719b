"""Files of posts, in the formats that researchers have them in."""
