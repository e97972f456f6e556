"""Ways to see inside the compiler: its stages, its reasons, a step's times, and where a wrong number came from.

Nothing here is imported until it is asked for. `fuseflow.compiler` offers what is public of it.
"""
