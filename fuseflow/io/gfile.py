"""`tf.io.gfile`."""

from fuseflow.formats.file_system import GFile, copy, glob, rename, walk
from fuseflow.formats.files import exists, isdir, listdir, makedirs, mkdir, remove, rmtree, stat
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "GFile", "copy", "exists", "glob", "isdir", "listdir", "makedirs", "mkdir", "remove", "rename", "rmtree", "stat",
    "walk",
]  # fmt: skip

__getattr__ = _late_names(__name__)
