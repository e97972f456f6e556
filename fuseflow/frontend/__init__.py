"""The TensorFlow 1.x API: it builds a Graph of TensorFlow-named ops, and lowers them to the tensor IR.

It may import `ir`, `formats`, `dtypes` and `errors`, but never `passes`, `backends` or `runtime`.
"""
