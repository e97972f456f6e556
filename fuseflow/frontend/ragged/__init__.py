"""Ragged tensors, whose rows differ in length. Nearly all their ops are compositions of dense ones."""
