"""Layers as functions that `arg_scope` can configure, with initializers and regularizers."""
