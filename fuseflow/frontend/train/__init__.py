"""Optimizers, learning-rate schedules and moving averages. It may import the front end's core, ops and variables."""
