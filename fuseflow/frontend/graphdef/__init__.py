"""Graphs to and from GraphDefs. It may import the rest of the front end, and `formats`.

This is the machinery alone. What the NodeDef of a type holds, and how to import or export a type that differs between
the two sides, is in that op's own record (graph/registry.py).

    nodes.py        NodeDefs as plain records; attr_values.py has their attrs
    unsupported.py  the ops that a graph may hold but that cannot run
    graph_util.py   `tf.graph_util`
"""
