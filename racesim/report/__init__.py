"""Pages for a browser. Each is one file, which needs no network."""
