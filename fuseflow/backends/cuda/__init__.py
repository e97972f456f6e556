"""The CUDA back end: the Plan's kernels as PTX, launched from Python once and then replayed as a CUDA graph.

NVIDIA's driver and libraries are called through `bindings.py` alone. `emulator.py` runs the same kernels on the host.
"""
