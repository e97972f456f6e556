"""From ops to a GraphDef. It may import the rest of the front end, and `formats`.

exporter.py writes the nodes, with If and While as Switch and Merge, and an op that TensorFlow lacks by the rule in its
record. node_writer.py fills in one node. datasets.py and function_writer.py load only for a graph that has a dataset.
"""
