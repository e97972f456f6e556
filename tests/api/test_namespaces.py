"""The public names. To accept a change to them, run this file as a script, and commit public_names.txt."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest
from python_process import output_of

import fuseflow as tf

ROOT = Path(__file__).parents[2]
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
    assert changes == {"gone": [], "new": []}, "if that is meant, run `python tests/api/test_namespaces.py`"


def test_a_star_imports_the_public_names_and_no_others():
    for module in public_modules().values():
        names = {}
        exec(f"from {module.__name__} import *", names)
        assert sorted(names.keys() - {"__builtins__"}) == names_of(module)


def test_a_missing_name_is_reported_in_full():
    for path, module in public_modules().items():
        with pytest.raises(AttributeError, match=f"^fuseflow lacks {path}.absent$"):
            module.absent  # noqa: B018


def test_importing_fuseflow_loads_no_large_library(tmp_path):
    large = {"absl", "google.protobuf", "llvmlite", "networkx", "PIL", "scipy"}
    script = f"import sys, fuseflow\nprint(*{large} & sys.modules.keys())"
    assert output_of(tmp_path, "script.py", script=script) == [""]


def test_the_generated_files_are_not_stale():
    subprocess.run([sys.executable, ROOT / "tools" / "generate_api.py", "--check"], check=True)


def test_a_namespace_is_one_module_by_any_route(tmp_path):
    script = """
        import pickle, pydoc
        import fuseflow.nn.rnn_cell
        import fuseflow.compat.v1 as v1
        from fuseflow import extend
        from fuseflow.contrib.slim.layers import conv2d

        assert v1 is fuseflow and v1.nn.rnn_cell is fuseflow.nn.rnn_cell and v1.extend is extend
        assert conv2d is fuseflow.contrib.layers.conv2d and v1.__version__ == "1.15.5"
        assert pickle.loads(pickle.dumps(v1.nn.softplus)) is v1.math.softplus
        print("top_k(input" in pydoc.plain(pydoc.render_doc(fuseflow.nn)))
    """
    assert output_of(tmp_path, "script.py", script=script) == ["True"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import fuseflow as tf\ntf.place", "placeholder"),
        ("import fuseflow as tf\ntf.nn.rnn_cell.GRU", "GRUCell"),
        ("import fuseflow as tf\ntf.errors.OutOf", "OutOfRangeError"),
        ("import fuseflow as tf\ntf.Session().ru", "run"),
        ("import fuseflow.nn\nfuseflow.nn.lr", "lrn"),
        ("from fuseflow import extend\nextend.register_", "register_op"),
        ("from fuseflow.contrib.layers import batch_", "batch_norm"),
        ("import fuseflow.compat.v1 as tf\ntf.train.Ada", "AdamOptimizer"),
    ],
)
def test_an_editor_completes_names(source, expected, tmp_path):
    """With the stub package that an installation has."""
    jedi = pytest.importorskip("jedi")
    shutil.copytree(ROOT / "fuseflow" / "api" / "tf", tmp_path / "fuseflow-stubs")
    project = jedi.Project(tmp_path, sys_path=[str(tmp_path), str(ROOT), *sys.path])
    script = jedi.Script(source, project=project, environment=jedi.InterpreterEnvironment())
    assert expected in [completion.name for completion in script.complete()]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs a cheap copy of a fresh process")
def test_any_name_may_be_the_first_that_a_program_uses(tmp_path):
    """Families load late and import each other, so a cycle would show only from some starting points."""
    script = r"""
        import importlib, os, pathlib, re
        import fuseflow

        folder = pathlib.Path(fuseflow.__file__).parent
        lists = [*folder.glob("api/tf/**/*.pyi"), folder / "frontend/graph/op_modules.txt"]
        text = " ".join(path.read_text() for path in lists)
        for module in sorted(set(re.findall(r"fuseflow\.(?:frontend|libraries)[\w.]*", text))):
            if (child := os.fork()) == 0:
                importlib.import_module(module)
                os._exit(0)
            assert os.waitpid(child, 0)[1] == 0, module
    """
    assert output_of(tmp_path, "script.py", script=script) == []


if __name__ == "__main__":
    PINNED.write_text("".join(f"{name}\n" for name in listing()))
