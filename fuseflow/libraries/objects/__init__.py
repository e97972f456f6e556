"""Objects that hold variables as attributes, and checkpoints whose keys are the paths of those attributes."""
