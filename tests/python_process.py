"""Runs Python in a process of its own, for what changes a whole process."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path


def python(directory, words, path=(), **files):
    """Writes each of `files` as a module in `directory`, and runs Python there with these words."""
    for name, source in files.items():
        (directory / f"{name}.py").write_text(textwrap.dedent(source))
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, [Path(__file__).parent.parent, *path]))}
    command = [sys.executable, *words.split()]
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, timeout=120)


def output_of(directory, words, path=(), **files):
    done = python(directory, words, path, **files)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
