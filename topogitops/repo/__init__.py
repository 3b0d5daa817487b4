"""The topology repository on disk: its files, atomic writes and git."""
