"""What a program needs around its graph: flags, logging, files and versions."""
