"""The SQLite store: its schema, its event log and the registry of claims. Standard library only."""
