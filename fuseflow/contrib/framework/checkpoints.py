"""The checkpoint readers of `tf.train`, whose first parameters have other names here."""

from collections.abc import Mapping
from typing import Any

from fuseflow import train
from fuseflow.formats.files import Path


def load_checkpoint(filepattern: Path) -> Any:
    """A reader of the checkpoint with this prefix, or of the latest one in this directory."""
    return train.load_checkpoint(filepattern)


def load_variable(checkpoint_dir: Path, name: str) -> Any:
    """The value of one tensor of a checkpoint."""
    return train.load_variable(checkpoint_dir, name)


def list_variables(checkpoint_dir: Path) -> list[tuple[str, list[int]]]:
    """The name and shape of each tensor of a checkpoint, sorted."""
    return train.list_variables(checkpoint_dir)


def init_from_checkpoint(checkpoint_dir: Path, assignment_map: Mapping[str, Any]) -> None:
    """Replaces the initializers of variables with reads of a checkpoint."""
    train.init_from_checkpoint(checkpoint_dir, assignment_map)
