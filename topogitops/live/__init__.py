"""Work on running systems."""
