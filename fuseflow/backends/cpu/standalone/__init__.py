"""Makes Plans into a library for C programs, which needs no Python.

The kernels, the walker and the workers are the generators' own. The C files here do what `executable.py` and `pools.py`
do in a Session: they hold the memory, serve the walker's exits, and start the threads. `tables.py` writes what they
need to know of one step, `header.py` what the caller does, and `building.py` has the system's C compiler join it all.
"""
