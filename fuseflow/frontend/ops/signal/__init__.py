"""Fourier transforms, which are SciPy's, and the signal processing that is composed of them."""
