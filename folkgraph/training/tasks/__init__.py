"""What can be trained: masked language models, classifiers and verbalizers."""
