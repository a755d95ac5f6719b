"""What models are trained on: corpora from the graph, labelled tables and WebNLG."""
