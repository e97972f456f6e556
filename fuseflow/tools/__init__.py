"""The `fuseflow` command, and what stands behind it: checks, drawings, dumps, profiles, exports and the server.

It may import any layer.
"""
