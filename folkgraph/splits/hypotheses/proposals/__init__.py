"""Where hypotheses come from: the data, the graph, or a language model."""
