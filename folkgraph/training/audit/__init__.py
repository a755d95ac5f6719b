"""Whether a language model ties what is claimed to the group that it is claimed of."""
