"""The SQLite store: studies with their history, rooms, and keys."""
