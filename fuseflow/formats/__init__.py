"""TensorFlow's file formats: protocol buffers, checkpoints and records.

It imports nothing of ours but `dtypes` and `errors`. Importing it does not import protobuf; the first use of a
message does.
"""
