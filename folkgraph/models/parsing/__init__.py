"""Running a spaCy pipeline's tagger and parser."""
