"""`tf.contrib.layers.summaries`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.layers.summaries import (
    summarize_activation as summarize_activation, summarize_activations as summarize_activations,
    summarize_biases as summarize_biases, summarize_collection as summarize_collection,
    summarize_tensor as summarize_tensor, summarize_tensors as summarize_tensors,
    summarize_variables as summarize_variables, summarize_weights as summarize_weights,
)

__all__ = [
    "summarize_activation", "summarize_activations", "summarize_biases", "summarize_collection", "summarize_tensor",
    "summarize_tensors", "summarize_variables", "summarize_weights",
]
