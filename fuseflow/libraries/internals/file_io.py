"""What `tensorflow.python.lib.io.file_io` has besides `tf.gfile`."""

from __future__ import annotations

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.formats import files

FileIO = tf.gfile.GFile
export_names(__name__, "FileIO", "python.lib.io.file_io")


@export("python.lib.io.file_io.read_file_to_string")
def read_file_to_string(filename: files.Path, binary_mode: bool = False) -> str | bytes:
    data = files.read_bytes(filename)
    return data if binary_mode else data.decode()


@export("python.lib.io.file_io.write_string_to_file")
def write_string_to_file(filename: files.Path, file_content: str | bytes) -> None:
    files.write_bytes(filename, tf.compat.as_bytes(file_content))


@export("python.lib.io.file_io.atomic_write_string_to_file")
def atomic_write_string_to_file(filename: files.Path, contents: str | bytes, overwrite: bool = True) -> None:
    """A reader finds either the old file or the whole of the new."""
    if not overwrite and files.exists(filename):
        raise tf.errors.AlreadyExistsError(None, None, f"{filename!r} exists already")
    with files.replacing(filename) as file:
        file.write(tf.compat.as_bytes(contents))
