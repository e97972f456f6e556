"""Recurrent networks: cells, wrappers, and the functions that run them over sequences. It defines no op types."""
