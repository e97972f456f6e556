"""Random programs, made from a seed through the `tf` API, and the means to run and compare them."""
