"""Probability distributions, built from ops. Seeded samples are TensorFlow's."""
