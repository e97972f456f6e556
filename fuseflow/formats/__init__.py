"""TensorFlow's file formats: protocol buffers, checkpoints and records.

Of ours it imports only `native`, `refusals`, `dtypes`, `errors` and `exports`. Importing it does not import protobuf;
the first use of a message does.
"""
