"""Made-up clusters of a known shape, as their sources would print them."""
