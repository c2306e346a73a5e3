"""The track editor's window."""
