"""`tf.resource_loader`: the paths of the files that stand beside a module."""

from __future__ import annotations

import os
import sys

import fuseflow
from fuseflow.exports import export


def _callers_folder() -> str:
    return os.path.dirname(sys._getframe(2).f_code.co_filename)


@export("resource_loader.get_data_files_path")
def get_data_files_path() -> str:
    """The folder of the file that calls this."""
    return _callers_folder()


@export("resource_loader.get_path_to_datafile")
def get_path_to_datafile(path: str) -> str:
    """`path`, from the folder of the file that calls this."""
    return os.path.join(_callers_folder(), path)


@export("resource_loader.get_root_dir_with_all_resources")
def get_root_dir_with_all_resources() -> str:
    """The caller's folder; under Bazel, that of its workspace in the runfiles."""
    parts = (folder := _callers_folder()).split(os.sep)
    ends = [i + 2 for i, part in enumerate(parts) if part.endswith(".runfiles")]
    return os.sep.join(parts[: ends[-1]]) if ends else folder


@export("resource_loader.load_resource")
def load_resource(path: str) -> bytes:
    """The contents of a file. A relative path starts from the package that `tensorflow` stands for."""
    with open(os.path.join(fuseflow.__path__[0], path), "rb") as file:
        return file.read()


@export("resource_loader.readahead_file_path")
def readahead_file_path(path: str, readahead: str = "128M") -> str:
    """`path` itself."""
    return path
