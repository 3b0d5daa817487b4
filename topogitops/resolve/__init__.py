"""Snapshots, cluster.yaml and the previous lock become the next lock. Pure: no clock, file, network or git."""
