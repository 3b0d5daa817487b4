"""Sources that tell what is inside a host."""
