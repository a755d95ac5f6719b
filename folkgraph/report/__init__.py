"""What a study takes away from a workspace: a report to read, and a dataset to cite."""
