"""The parts of `clusters.py`: wordings, the search for near ones, and the judgement of their difference."""
