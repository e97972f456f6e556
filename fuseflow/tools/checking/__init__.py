"""What `fuseflow check` knows: it reads a program, runs none of it, and finds what would stop it."""
