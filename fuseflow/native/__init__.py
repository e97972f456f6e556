"""Machine code in the process: LLVM, the cache on disk, and the loops that are written by hand for Numba. Internal.

It imports no other package of fuseflow. `compiled/` is written by `tools/compile_loops.py`.
"""
