"""From a GraphDef to ops. It may import the rest of the front end, and `formats`.

importer.py makes an op of each node, by the rule in the record of its type if there is one. In the order of their use:

    limits.py           bounds what a damaged file can cost
    node_passes.py      rewrites the nodes first, as does gradient_arrays.py for those of TensorArrays
    nesting.py          finds the branch or loop of each node; switches.py deals with those that form no cond
    dataflow.py         rebuilds Switch, Merge, Enter and Exit as If and While
    forward_values.py   gives a gradient the tensors of its branch or loop
    functions.py        copies in the functions of the graph's library, as datasets.py does for those of datasets
"""
