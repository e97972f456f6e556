"""`fuseflow export`: from part of a graph to the files of a library for C. `backends/cpu/standalone/` builds it."""
