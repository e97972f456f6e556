"""Bijectors, and the distributions that they transform."""
