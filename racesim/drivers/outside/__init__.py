"""The links to other people's drivers: a Python file, any program, and an SCR client."""
