"""The folder that `fuseflow run` puts on PYTHONPATH. Each file here can be imported by any program, so it has one."""
