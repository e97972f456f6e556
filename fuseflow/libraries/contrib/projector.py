"""The file that tells TensorBoard's projector which tensors are embeddings, and where their labels are."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export, export_names
from fuseflow.formats import messages, paths
from fuseflow.formats.message_files import write_message


@export("contrib.tensorboard.plugins.projector.visualize_embeddings")
def visualize_embeddings(summary_writer: Any, config: Any) -> None:
    """Writes a ProjectorConfig beside the writer's events."""
    write_message(config, paths.join(summary_writer.get_logdir(), "projector_config.pbtxt"), as_text=True)


export_names(messages.__name__, "EmbeddingInfo ProjectorConfig SpriteMetadata", "contrib.tensorboard.plugins.projector")
