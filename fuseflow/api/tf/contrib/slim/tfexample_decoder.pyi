"""`tf.contrib.slim.tfexample_decoder`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.data.tfexample_decoder import (
    BackupHandler as BackupHandler, BoundingBox as BoundingBox, Image as Image, ItemHandler as ItemHandler,
    ItemHandlerCallback as ItemHandlerCallback, LookupTensor as LookupTensor, SparseTensor as SparseTensor,
    TFExampleDecoder as TFExampleDecoder, Tensor as Tensor,
)

__all__ = [
    "BackupHandler", "BoundingBox", "Image", "ItemHandler", "ItemHandlerCallback", "LookupTensor", "SparseTensor",
    "TFExampleDecoder", "Tensor",
]
