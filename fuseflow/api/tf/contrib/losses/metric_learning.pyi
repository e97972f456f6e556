"""`tf.contrib.losses.metric_learning`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.losses.metric_learning import (
    contrastive_loss as contrastive_loss, lifted_struct_loss as lifted_struct_loss, npairs_loss as npairs_loss,
    npairs_loss_multilabel as npairs_loss_multilabel, triplet_semihard_loss as triplet_semihard_loss,
)

__all__ = [
    "contrastive_loss", "lifted_struct_loss", "npairs_loss", "npairs_loss_multilabel", "triplet_semihard_loss",
]
