"""The track editor, apart from its window: a design, the edits to it, and its files."""
