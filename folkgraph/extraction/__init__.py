"""From the text of a post to triples. `extractor.py` lists the stages."""
