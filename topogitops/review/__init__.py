"""Views of a topology, and of how it changed, for people and scripts."""
