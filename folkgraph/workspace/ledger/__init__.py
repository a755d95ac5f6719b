"""The SQLite ledger of what is small and mutable. Each `.sql` file here defines some of its tables."""
