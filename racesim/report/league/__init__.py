"""A league's web site."""
