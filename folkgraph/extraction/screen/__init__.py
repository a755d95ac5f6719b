"""A small network that spares the parser most sentences, and a language model most posts."""
