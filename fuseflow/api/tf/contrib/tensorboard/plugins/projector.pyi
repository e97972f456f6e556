"""`tf.contrib.tensorboard.plugins.projector`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.formats.messages import (
    EmbeddingInfo as EmbeddingInfo, ProjectorConfig as ProjectorConfig, SpriteMetadata as SpriteMetadata,
)
from fuseflow.libraries.contrib.projector import (visualize_embeddings as visualize_embeddings)

__all__ = [
    "EmbeddingInfo", "ProjectorConfig", "SpriteMetadata", "visualize_embeddings",
]
