"""Writes the names that TensorFlow 1.15 (TF1_PYTHON) has in fuseflow's public modules, and that fuseflow lacks.

By that list `fuseflow check` tells what fuseflow lacks from what 1.15 lacks too. Run this after adding a module.
"""

import json
import os
import subprocess
import textwrap
from pathlib import Path
from types import ModuleType

import fuseflow

ROOT = Path(__file__).parents[1]
QUESTION = """
import functools, importlib, json, pkgutil, sys, tensorflow
answer = {}
for path in json.load(sys.stdin):
    try:
        module = functools.reduce(getattr, path.split(".")[1:], tensorflow)
    except AttributeError:
        continue
    inner = [found[1] for found in pkgutil.iter_modules(getattr(module, "__path__", []))]
    answer[path] = sorted({*dir(module), *inner})
json.dump(answer, sys.stdout)
"""


def public_modules(module: ModuleType, path: str) -> dict[str, ModuleType]:
    found = {path: module}
    for name in dir(module):
        inner = getattr(module, name)
        is_ours = isinstance(inner, ModuleType) and inner.__name__.startswith("fuseflow.")
        if is_ours and name[0] != "_" and not name.startswith(("v1", "python")) and path.count(".") < 4:
            found |= public_modules(inner, f"{path}.{name}")
    return found


def main() -> None:
    modules = public_modules(fuseflow, "tf")
    command = [os.environ["TF1_PYTHON"], "-W", "ignore", "-c", QUESTION]
    printed = subprocess.check_output(command, input=json.dumps(list(modules)), text=True)
    lines = ["# Written by tools/list_only_in_1_15.py."]
    for path, names in sorted(json.loads(printed[printed.index('{"tf"') :]).items()):
        lacking = [name for name in names if not name.startswith("_") and not hasattr(modules[path], name)]
        lines += textwrap.wrap(" ".join([f"{path}:", *lacking]), 120, subsequent_indent="    ")
    (ROOT / "fuseflow/tools/checking/only_in_1_15.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
