"""What a driver is, what it sees, and how one is made from a name or a file."""
