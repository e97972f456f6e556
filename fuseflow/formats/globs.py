"""The files that match a pattern, by TensorFlow's rules: those of C's `fnmatch`, for each part of the path."""

from __future__ import annotations

import contextlib
import os
import re

from fuseflow import errors
from fuseflow.formats import files, paths

_SPECIAL = re.compile(r"[*?[\\]")


def matching(pattern: paths.Path) -> list[str]:
    """The paths in order. Hidden files match too, and those in the current directory start with "./"."""
    from wcmatch import fnmatch

    pattern = os.fsdecode(pattern).replace(os.sep, "/")
    if not pattern:
        return []
    top = paths.dirname(_SPECIAL.split(pattern, maxsplit=1)[0])
    found = [top or "."]
    for depth, part in enumerate(pattern[len(top) :].lstrip("/").split("/")):
        # A missing `top` is an error, but in an object store, where it only means that no name starts so.
        is_required = depth == 0 and files.is_local(top)
        directories, found = found, []
        for directory in directories:
            absent = () if is_required else (errors.NotFoundError, errors.FailedPreconditionError)
            with contextlib.suppress(*absent):
                names = fnmatch.filter(files.listdir(directory), part, flags=fnmatch.DOTMATCH | fnmatch.FORCEUNIX)
                found += [f"{directory.removesuffix('/')}/{name}" for name in names]
    return sorted(found)
