"""Track files: a module for each format, chosen by the file's suffix."""
