"""The CUDA back end: the Plan's kernels as PTX, launched from Python once and then replayed as a CUDA graph.

Only `driver.py` and `blas.py` import NVIDIA's packages. `emulator.py` runs the same kernels on the host.
"""
