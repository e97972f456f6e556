"""`tf.data`. A Dataset is a recipe for a stream of elements, which a session follows on the host.

structure.py      what elements look like, and how they become lists of arrays
functions.py      users' functions: traced into the graph once, and compiled as steps of their own
tensor_arrays.py  the plain tensors in which a TensorArray passes between those steps
chunked.py        the protocol by which a stream gives many elements at a time
streams.py, mapping.py, batches.py, shuffling.py, interleaving.py   the transformations of streams
ahead.py          the threads of `prefetch` and of parallel maps
dataset.py        the public class, which puts those together; arguments.py converts what it is given
files.py, tabular.py, features.py          sources: records, rows of tables, parsed Examples
experimental.py, reductions.py, mixing.py  further transformations; file_cache.py is `cache` in a file
options.py, aggregator.py                  the settings of a pipeline, and its measurements
variants.py       the ops that take a whole dataset, such as `cardinality`
positions.py      an iterator's place in a checkpoint
optional.py       an element or nothing
iterators.py      the ops by which a run starts a stream and takes from it
"""
