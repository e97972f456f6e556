"""Layers: objects that own their variables, and the functions that make one and call it. They are built from ops."""
