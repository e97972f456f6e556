"""The CPU back end: vector code for each stage, and a native loop that walks the Plan on a pool of threads."""
