"""Graphs and variables, to and from TensorFlow's files. The bytes on disk are the business of `formats`."""
