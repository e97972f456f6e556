"""The built-in layers. `builtin.py` has what they share."""
