"""`tf.io.gfile`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.formats.file_system import (GFile as GFile, copy as copy, glob as glob, rename as rename, walk as walk)
from fuseflow.formats.files import (
    exists as exists, isdir as isdir, listdir as listdir, makedirs as makedirs, mkdir as mkdir, remove as remove,
    rmtree as rmtree, stat as stat,
)

__all__ = [
    "GFile", "copy", "exists", "glob", "isdir", "listdir", "makedirs", "mkdir", "remove", "rename", "rmtree", "stat",
    "walk",
]
