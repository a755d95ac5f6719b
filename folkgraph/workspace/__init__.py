"""The folder that is the system of record."""
