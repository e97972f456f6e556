"""Graphs to and from GraphDefs. It may import the rest of the front end, and `formats`.

Most ops are the same on both sides, and its record says what the NodeDef of each holds. The rest is translation.

    import   nodes.py parses, nesting.py finds the branch or loop of each node, and importer.py makes the ops, with
             dataflow.py for Switch and Merge, functions.py for calls, lists.py for TensorArrays, and translations.py
             for older op types and resource variables. What is left over becomes an op of unsupported.py.
             rewrites.py prepares the nodes, recalling.py joins gradients to their loops, and guarding.py sets limits.
    export   exporter.py writes the nodes, with If and While as Switch and Merge, and expansions.py spells the ops
             that only fuseflow has in those of TensorFlow.
    datasets dataset_types.py lists TensorFlow's ops for them, which dataset_import.py reads and dataset_export.py
             writes, with function_writer.py for their functions. All four load only for a graph that has a dataset.
"""
