"""The social groups: their catalogue, a workspace's choice of them, and finding them in text."""
