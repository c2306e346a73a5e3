"""A career: a ladder of cups, each of which is a season that is the same for everyone."""
