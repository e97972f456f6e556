"""The folder that `fuseflow run` puts on PYTHONPATH.

Any program could import a module from here, so `sitecustomize` is the only one.
"""
