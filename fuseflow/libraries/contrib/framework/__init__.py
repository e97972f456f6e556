"""Argument scopes, and the variables of a model."""
