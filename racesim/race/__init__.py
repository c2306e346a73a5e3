"""One race under everything: its setup, model and state, the compiled loop, and its files."""
