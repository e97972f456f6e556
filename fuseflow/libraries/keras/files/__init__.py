"""Keras's HDF5 files: whole models, and weights alone."""
