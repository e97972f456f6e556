"""The public names. To accept a change to them, run this file as a script, and commit public_names.txt."""

from pathlib import Path
from types import ModuleType

import pytest
from python_process import output_of

import fuseflow as tf

PINNED = Path(__file__).with_name("public_names.txt")


def names_of(module):
    return [name for name in dir(module) if not name.startswith("__")]


def public_modules():
    """Each module of ours that `dir` leads to, under the shortest of its paths."""
    found = [("tf", tf)]
    for path, module in found:
        for name in names_of(module):
            value = getattr(module, name)
            is_ours = isinstance(value, ModuleType) and value.__name__.startswith("fuseflow")
            if is_ours and all(value is not seen for _, seen in found):
                found.append((f"{path}.{name}", value))
    return dict(sorted(found))


def listing():
    """What `tf.flags` takes from absl depends on absl's version, so that is left out."""
    from absl import flags

    listed = {path: names_of(module) for path, module in public_modules().items()}
    listed["tf.flags"] = [name for name in listed["tf.flags"] if name == "FLAGS" or name not in flags.__all__]
    return [f"{path}.{name}" for path, names in listed.items() for name in names]


def test_the_public_names_are_those_that_are_pinned():
    pinned, found = set(PINNED.read_text().split()), set(listing())
    changes = {"gone": sorted(pinned - found), "new": sorted(found - pinned)}
    assert changes == {"gone": [], "new": []}, "if that is meant, run `python tests/test_namespaces.py`"


def test_a_star_imports_the_public_names_and_no_others():
    for module in public_modules().values():
        names = {}
        exec(f"from {module.__name__} import *", names)
        assert sorted(names.keys() - {"__builtins__"}) == names_of(module)


def test_a_missing_name_is_reported_in_full():
    for path, module in public_modules().items():
        if path != "tf.train.queue_runner":
            with pytest.raises(AttributeError, match=f"^fuseflow lacks {path}.absent$"):
                module.absent  # noqa: B018


def test_importing_fuseflow_loads_no_large_library(tmp_path):
    script = (
        "import sys, fuseflow\nprint(*{'absl', 'google.protobuf', 'llvmlite', 'PIL', 'scipy'} & sys.modules.keys())"
    )
    assert output_of(tmp_path, "script.py", script=script) == [""]


if __name__ == "__main__":
    PINNED.write_text("".join(f"{name}\n" for name in listing()))
