"""The first Slurm release with each feature. Rendering and `apply` must agree on these."""

FIRST_WITH_BLOCKS = "24.05"
FIRST_WITH_SHORT_UNITS = "25.05"  # an empty switch, or a block below the base size
FIRST_WITH_YAML = "25.05"
FIRST_WITH_RINGS = "26.05"
