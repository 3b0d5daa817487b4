"""The lock becomes the files that schedulers read. Pure: no clock, file, network or git."""
