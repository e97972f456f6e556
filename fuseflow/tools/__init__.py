"""What shows the compiler at work: the `fuseflow` command, drawings, dumps and profiles. It may import any layer."""
