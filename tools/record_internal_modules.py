"""Records TensorFlow 1.15's internal modules, and the parameters of its op types. It runs in TensorFlow's Python:

$TF1_PYTHON tools/record_internal_modules.py

fuseflow/api/tensorflow_modules.py and fuseflow/libraries/internals/raw_ops.py explain the two tables.
"""

import contextlib
import importlib
import inspect
import re
import textwrap
from collections import defaultdict
from pathlib import Path
from types import ModuleType

import tensorflow as tf
import tensorflow_core
from tensorflow.python.framework import op_def_registry
from tensorflow.python.util import tf_inspect

PACKAGE = Path(__file__).resolve().parents[1] / "fuseflow"
SOURCE = Path(tensorflow_core.__file__).parent
NOTICE = "Written by tools/record_internal_modules.py. Do not edit it."
ROOTS = ("contrib", "core", "examples/tutorials", "lite", "python")
# No program imports these, and some register ops or flags twice when they load.
SKIPPED = re.compile(r"(^|\.)(\w+_tests?|examples(?!\.tutorials|$)|benchmarks|cmake|testdata|generator)(\.|$)")
# Only the names of these modules are recorded, since fuseflow has nothing of what is in them.
OUT_OF_SCOPE = re.compile(
    r"autograph|python\.(debug|distribute)|keras\.distribute|^lite|tensorrt|xla|forest|boosted|timeseries|pywrap"
    r"|contrib\.(distribute|eager|factorization|graph_editor|grid_rnn|keras|labeled_tensor|quantiz|specs|stat_)"
)
IMPORTED_FROM = ("ops", "framework")  # as in tensorflow_modules.py
# These hold the public names, or the objects that those wrap.
SAME_AS = {"python.platform.flags": "flags", "python.platform.googletest": "test", "python.framework.dtypes": "dtypes"}
# These are not what their public namesakes are, though their parameters are alike.
UNLIKE = re.compile(r"v2$|^python\.(distribute|eager|tpu|keras|ops\.ragged|ops\.parallel_for)|gen_")


def module_files():
    files = {}
    for root in ROOTS:
        for path in sorted((SOURCE / root).rglob("*.py")):
            name = re.sub(r"\.__init__$", "", ".".join(path.relative_to(SOURCE).with_suffix("").parts))
            if not SKIPPED.search(name) and "-" not in name:
                files[name] = path
    return files


def loaded(names):
    modules = {}
    for name in names:
        with contextlib.suppress(Exception):
            modules[name] = importlib.import_module(f"tensorflow.{name}")
    return modules


def path_of(module_name):
    return re.sub(r"^tensorflow\w*\.", "", module_name or "")


def members(module):
    for name in dir(module):
        if not name.startswith("__") and name not in ("absolute_import", "division", "print_function"):
            with contextlib.suppress(Exception):
                yield name, getattr(module, name)


def public_api():
    """Each public name with its value. `contrib` offers some internal modules whole, such as `slim.learning`."""
    found, todo = {}, [("", tf), ("contrib.slim.nets.", importlib.import_module("tensorflow.contrib.slim.nets"))]
    for prefix, module in todo:
        for name, value in members(module):
            path = prefix + name
            if name[0] == "_" or name in ("core", "python", "v1", "v2", "raw_ops") or OUT_OF_SCOPE.search(path):
                continue
            if not isinstance(value, ModuleType):
                home = getattr(value, "__module__", None) if callable(value) else module.__name__
                is_borrowed = re.search(r"contrib.*\.python\.", module.__name__) and home != module.__name__
                if not is_borrowed and (home or "").startswith(("tensorflow", "absl")):
                    found[path] = value
            elif re.search(r"[_/]api/", getattr(value, "__file__", "")) or path == "contrib":
                todo.append((f"{path}.", value))
            elif prefix.startswith("contrib.") and not re.search(r"\.python\.", module.__name__):
                is_own = path_of(value.__name__).startswith("contrib.") and path.count(".") < 4 and "gen_" not in name
                if is_own or path == "contrib.framework.nest":
                    found[path] = value
                    todo.append((f"{path}.", value))
    return found


def parameters(function):
    try:
        spec = tf_inspect.getfullargspec(function)
    except TypeError:
        return None
    defaults = [inspect.Parameter.empty] * (len(spec.args) - len(spec.defaults or ())) + list(spec.defaults or ())
    return list(zip(spec.args, defaults))


def takes_calls_of(public, internal):
    """Whether each call of `internal` means the same to `public`, which may default to None for the same value."""
    ours, theirs = parameters(public), parameters(internal)
    if not ours or not theirs or len(ours) < len(theirs):
        return False
    return all(a == b and (x is None or repr(x) == repr(y)) for (a, x), (b, y) in zip(ours, theirs))


class Names:
    """Finds the public name of a value of an internal module."""

    def __init__(self):
        self.public = public_api()
        self.by_identity, self.by_last = defaultdict(list), defaultdict(list)
        for path, value in self.public.items():
            self.by_identity[id(value)].append(path)
            self.by_last[path.rpartition(".")[2]].append(path)
        self.op_types = {name.lower(): name for name in dir(tf.raw_ops)}

    def find(self, module, name, value):
        home = path_of(getattr(value, "__module__", None)) if callable(value) else module
        paths = self.by_identity[id(value)]
        if isinstance(value, (int, float, str, bytes, tuple, type(None))):
            paths = [path for path in paths if path.endswith(f".{name}") or path == name]
        if not paths and inspect.isfunction(value) and not UNLIKE.search(home):
            twins = [
                path for path in self.by_last[name] if getattr(self.public[path], "__module__", "") == value.__module__
            ]
            paths = [path for path in twins if takes_calls_of(self.public[path], value)]
        if paths:
            return min(paths, key=lambda path: self.preference(path, f"{module}. {home}.", name))
        if home.endswith("_pb2") and name[0] != "_" and name != "DESCRIPTOR" and home.startswith("core."):
            return f"messages.{name}"
        op_type = self.op_types.get(name.replace("_", "").lower())
        return f"raw_ops.{op_type}" if op_type and ".gen_" in home else None

    @staticmethod
    def preference(path, homes, name):
        """The name that fuseflow is surest to have: in the library of the module or the value, or else in none."""
        library = re.match(r"(contrib\.\w+|keras|estimator|distribute|lite|)", path).group()
        distance = (
            1 if not library else 2 if f"{library}." not in homes else 0 if "python.keras" in homes.split()[0] else 1.5
        )
        return distance, "experimental" in path, path.count("."), not path.endswith(name), path


def hides_module(name, key, modules):
    return name.startswith("python.") and any(f"python.{package}.{key}" in modules for package in IMPORTED_FROM)


def module_line(name, path, modules, names):
    """The groups of one module's names, as tensorflow_modules.py reads them."""
    groups = defaultdict(list)
    module = modules.get(name)
    if module is None or OUT_OF_SCOPE.search(name):
        return groups
    own, starred = dict(members(module)), {}
    for other in re.findall(r"^from tensorflow\.([\w.]+) import \*", path.read_text(), re.MULTILINE):
        offered = {k: v for k, v in members(modules.get(other)) if not isinstance(v, ModuleType)}
        offered = {k: v for k, v in offered.items() if k[0] != "_"}
        if offered and other != name and sum(key in own for key in offered) > 0.9 * len(offered):
            groups["*"].insert(0, other)
            starred.update(offered)
    if name in SAME_AS:
        groups["="] = [SAME_AS[name]]
    elif ".python." in f".{name}":
        groups["="] = sorted(names.by_identity[id(module)], key=len)[:1]
    for key, value in own.items():
        if isinstance(value, ModuleType):
            other = path_of(value.__name__)
            if name == "python" and other in modules and other != f"{name}.{key}" and key[0] != "_":
                groups["modules"].append(f"{key}={other}")
        elif starred.get(key, starred) is not value:
            found = names.find(name, key, value) if key[0] != "_" or ".gen_" in name else None
            if found:
                space, _, last = found.rpartition(".")
                if space not in (name, *groups["="]):
                    groups[f"tf.{space}".rstrip(".")].append(key if key == last else f"{key}={last}")
            elif hides_module(name, key, modules) or (
                key in starred and (callable(value) or f"{name}.{key}" in modules)
            ):
                groups["-"].append(key)
    return {key: value for key, value in groups.items() if value}


def without_second_names(groups):
    """A generated module has each op under two names, and only the one in lower case takes positional arguments."""
    ops = [entry for entry in groups.pop("tf.raw_ops", ()) if "=" in entry]
    return {**groups, "tf.raw_ops": ops} if ops else groups


def filled(lines):
    return "".join(textwrap.fill(x, 120, subsequent_indent="    ", break_on_hyphens=False) + "\n" for x in lines)


def module_table():
    files = module_files()
    modules = loaded(name for name in files if not OUT_OF_SCOPE.search(name))
    names, bare, lines = Names(), defaultdict(list), []
    for name, path in files.items():
        groups = without_second_names(module_line(name, path, modules, names))
        if groups:
            text = "; ".join(f"{key} {' '.join(entries)}" for key, entries in sorted(groups.items()))
            lines.append(f"{name}: {text.replace('tf.messages', 'messages')}")
        else:
            package, _, last = name.rpartition(".")
            bare[package].append(last)
    lines += [f"{package}/ {' '.join(inner)}" for package, inner in bare.items() if package]
    return filled([f"# The internal modules of TensorFlow 1.15. {NOTICE}", *sorted(lines)])


def op_table():
    lines = [f"# The parameters of TensorFlow 1.15's op types. {NOTICE}"]
    for op_type in sorted(op_def_registry.get_registered_ops()):
        if hasattr(tf.raw_ops, op_type) and not re.search("TPU|Boosted|Forest|Sdca|Collective|Quantized", op_type):
            names = tf_inspect.getfullargspec(getattr(tf.raw_ops, op_type)).args
            lines.append(f"{op_type}: {' '.join(name for name in names if name != 'name')}".rstrip())
    return filled(lines)


if __name__ == "__main__":
    tf.logging.set_verbosity(tf.logging.ERROR)
    (PACKAGE / "api" / "internal_modules.txt").write_text(module_table())
    (PACKAGE / "libraries" / "internals" / "op_parameters.txt").write_text(op_table())
