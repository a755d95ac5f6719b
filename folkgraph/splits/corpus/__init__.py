"""From dumps and tables to posts that have a demographic and a topic."""
