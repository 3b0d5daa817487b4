"""Sources turn text or a live answer into a snapshot."""
