"""A module for each screen, with its keys; and the way from one screen to the next."""
