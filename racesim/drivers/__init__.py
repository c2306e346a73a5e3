"""What a driver is and sees, the built-in drivers, and the skills that they share."""
