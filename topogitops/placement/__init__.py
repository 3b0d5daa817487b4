"""Chooses and orders the hosts of a job. No I/O."""
