"""A graph compiler for TensorFlow 1.x programs: `import fuseflow as tf`."""
