"""A running Slurm controller, and topology files as it reads them."""
