"""A season of races: its calendar, its drivers, the points, and the file that it is kept in."""
