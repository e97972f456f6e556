"""`Layer`, the graphs that its calls leave behind, and the models that are made of those."""
