"""The outputs in the work tree, against what the schedulers have."""
