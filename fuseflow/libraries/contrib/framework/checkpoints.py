"""The checkpoint readers of `tf.train`, whose first parameters have other names here."""

from collections.abc import Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.formats.files import Path


@export("contrib.framework.load_checkpoint")
def load_checkpoint(filepattern: Path) -> Any:
    """A reader of the checkpoint with this prefix, or of the latest one in this directory."""
    return tf.train.load_checkpoint(filepattern)


@export("contrib.framework.load_variable")
def load_variable(checkpoint_dir: Path, name: str) -> Any:
    """The value of one tensor of a checkpoint."""
    return tf.train.load_variable(checkpoint_dir, name)


@export("contrib.framework.list_variables")
def list_variables(checkpoint_dir: Path) -> list[tuple[str, list[int]]]:
    """The name and shape of each tensor of a checkpoint, sorted."""
    return tf.train.list_variables(checkpoint_dir)


@export("contrib.framework.init_from_checkpoint")
def init_from_checkpoint(checkpoint_dir: Path, assignment_map: Mapping[str, Any]) -> None:
    """Replaces the initializers of variables with reads of a checkpoint."""
    tf.train.init_from_checkpoint(checkpoint_dir, assignment_map)
