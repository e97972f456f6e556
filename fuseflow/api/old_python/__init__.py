"""The Python and the libraries of 2019, for programs that are served fuseflow as `tensorflow`."""
