"""Output that shows cables."""
