"""Streaming metrics. Each gives the value so far, and an update that adds a batch and gives the value after it."""
