"""Which stored records are one post, which copy of it counts, and how it stays forgotten."""
