"""What tf2onnx needs of TensorFlow beyond the public API. It does all the converting itself.

It walks a Graph and expects an op for each of TensorFlow's nodes, where ours holds conds, loops and ops of its own. So
`adapters` hands it a `NodeGraph`, of the nodes that `node_writing` makes. `api/old_python/table.py` sets that up.
"""
