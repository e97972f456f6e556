"""`tf.gfile`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.formats.file_system import (GFile as FastGFile, GFile as GFile, GFile as Open)
from fuseflow.libraries.platform.gfile import (
    Copy as Copy, DeleteRecursively as DeleteRecursively, Exists as Exists, Glob as Glob, IsDirectory as IsDirectory,
    ListDirectory as ListDirectory, MakeDirs as MakeDirs, MkDir as MkDir, Remove as Remove, Rename as Rename,
    Stat as Stat, Walk as Walk,
)

__all__ = [
    "Copy", "DeleteRecursively", "Exists", "FastGFile", "GFile", "Glob", "IsDirectory", "ListDirectory", "MakeDirs",
    "MkDir", "Open", "Remove", "Rename", "Stat", "Walk",
]
