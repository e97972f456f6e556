"""Transcendental functions of float32 and float64, as straight-line vector code that calls no library.

They need a fused multiply-add, and take denormal arguments and results to be zero or close to it. They import only
`backends.code`. Polynomials come from `tools/fit_polynomials.py`.
"""

from fuseflow.backends.maths.exponential import exp, expm1, log, log1p
from fuseflow.backends.maths.power import power
from fuseflow.backends.maths.remainder import fmod
from fuseflow.backends.maths.sigmoidal import erf, erfc, tanh
from fuseflow.backends.maths.trigonometric import atan2, cos, sin

__all__ = ["atan2", "cos", "erf", "erfc", "exp", "expm1", "fmod", "log", "log1p", "power", "sin", "tanh"]
