"""`tf.data`. A Dataset is a recipe for a stream of elements, which a session follows on the host.

structure.py      what elements look like, and how they become lists of arrays
functions.py      users' functions: traced into the graph once, and compiled as steps of their own
tensor_arrays.py  the plain tensors in which a TensorArray passes between those steps
streams.py        the transformations, on plain Python iterators
dataset.py        the public class, which puts those together; files.py and experimental.py add to it
iterators.py      the ops by which a run starts a stream and takes from it
"""
