"""A session's devices: which there are, which ops go to each, and running a step that spans several."""
