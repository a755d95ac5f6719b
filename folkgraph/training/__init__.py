"""Corpora from the graph, and the models trained and tested on them."""
