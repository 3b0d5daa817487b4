"""Files in which a site states its topology."""
