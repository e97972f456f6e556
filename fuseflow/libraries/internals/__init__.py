"""Internal modules of TensorFlow that programs import, and that no public namespace can stand for."""
