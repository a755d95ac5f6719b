"""Graphs that others published: StereoKG's triples, SeeGULL's rated stereotypes, and folkgraph's own RDF."""
