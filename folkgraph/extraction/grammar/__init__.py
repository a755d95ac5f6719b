"""From a sentence to its clauses about groups, in the order of a statement."""
