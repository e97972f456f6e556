"""The reader of the MNIST tutorials."""

from fuseflow.examples.tutorials.mnist import input_data as input_data
