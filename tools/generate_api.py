"""Writes what follows from the records of ops and public names. Run it after adding either.

python tools/generate_api.py            # writes fuseflow/api/tf/, the table of op types, and docs/supported.md
python tools/generate_api.py --check    # only lists the files that are stale
"""

from __future__ import annotations

import argparse
import importlib
import sys
import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from fuseflow import exports  # noqa: E402
from fuseflow.api import namespaces as served  # noqa: E402
from fuseflow.frontend.graph import registry  # noqa: E402

LISTS = served.LISTS
NOTICE = "Written by tools/generate_api.py. Do not edit it."
FOLDER = ROOT.joinpath(*LISTS.split("."))

# Namespaces that are other names for one.
LINKS = {
    "app.flags": "flags",
    "compat.v1": "",
    "contrib.keras": "keras",
    "contrib.slim.initializers": "contrib.layers.initializers",
    "contrib.slim.layers": "contrib.layers",
    "contrib.slim.losses": "contrib.losses",
    "contrib.slim.metrics": "contrib.metrics",
    "contrib.slim.nest": "contrib.framework.nest",
    "contrib.slim.regularizers": "contrib.layers.regularizers",
    "contrib.slim.utils": "contrib.layers.utils",
}
# Namespaces that also offer all that others do.
INCLUDES = {
    "contrib.distributions": "distributions",
    "contrib.slim": "contrib.framework contrib.layers",
    "saved_model": "saved_model.constants saved_model.loader saved_model.signature_constants"
    " saved_model.signature_def_utils saved_model.tag_constants saved_model.utils",
}
OUTSIDE = {"flags": "absl.flags"}  # and those that offer all that a library does
DESCRIPTIONS = {
    "": "A graph compiler for TensorFlow 1.x programs: `import fuseflow as tf`.",
    "compat": "`tf.compat`: conversions between bytes and text. `tf.compat.v1` is fuseflow itself.",
    "compiler": "`fuseflow.compile`, and what it takes and gives. docs/tools.md says which of their parts stay.",
    "contrib.losses": "`tf.contrib.losses`: the forerunners of `tf.losses`, which take predictions before labels.",
    "extend": "Adding ops and devices of one's own. TensorFlow has no such module: see docs/extending.md.",
    "flags": "`tf.flags`: absl's flags, with a `FLAGS` that parses the command line when a flag is first read.",
    "logging": '`tf.logging`. It writes to the logger "tensorflow", which is the one that programs configure.',
    "version": "`tf.version`: that of the TensorFlow whose API fuseflow has, since programs choose their code by it.",
}
SUPPORTED = f"""# Supported names and op types
<!-- {NOTICE} -->

All the public names, and the op types that an imported graph can run. [Compatibility](compatibility.md) has the
arguments and behaviours that differ from TensorFlow's. `fuseflow check` compares a program with the names, and
`fuseflow inspect` compares a model with the types.
"""
IMPORTABLE = """## Op types of imported graphs
A graph may hold other types too. They [fail only the runs that need them](files.md).
"""
ONLY_EXPORTED = {"TensorListResize", "GeneratorDataset"}  # they have a record, but no node of them can run

Names = dict[str, tuple[str, str]]  # by public name: a module, and the name there


def import_records(*layers: str) -> None:
    for path in sorted(path for layer in layers for path in (ROOT / "fuseflow" / layer).rglob("*.py")):
        parts = path.relative_to(ROOT).with_suffix("").parts
        if parts[1] == "frontend" or "from fuseflow.exports import" in path.read_text("utf-8"):
            importlib.import_module(".".join(parts).removesuffix(".__init__"))


def is_private(path: str) -> bool:
    """Whether a name is in one of TensorFlow's internal modules, which api/tensorflow_modules.py serves."""
    return path.startswith("core.") or "python" in path.split(".")


def private_table() -> str:
    sources: dict[str, str] = {}
    for path, module, own in exports.EXPORTS:
        if is_private(path) and sources.setdefault(path, f"{module}.{own}") != f"{module}.{own}":
            sys.exit(f"tf.{path} is exported by both {module} and {sources[path]}")
    lines = (f"{path} {source}" for path, source in sorted(sources.items()))
    return "\n".join([f"# The names that only TensorFlow's internal modules have. {NOTICE}", *lines, ""])


def namespaces() -> dict[str, Names]:
    spaces: defaultdict[str, Names] = defaultdict(dict)
    for public, module, own in exports.EXPORTS:
        if is_private(public):
            continue
        space, _, name = public.rpartition(".")
        if spaces[space].setdefault(name, (module, own)) != (module, own):
            sys.exit(f"tf.{public} is exported by both {module} and {spaces[space][name][0]}")
    for space, others in INCLUDES.items():
        spaces[space] = {k: v for other in others.split() for k, v in spaces[other].items()} | spaces[space]
    for path in [*spaces, *LINKS]:
        while path:
            path, _, name = path.rpartition(".")
            spaces[path][name] = f"{LISTS}.{path}".rstrip("."), name
    spaces[""] |= {name: ("fuseflow", name) for name in ("dtypes", "errors")}
    return dict(sorted(spaces.items()))


def wrapped(items: Iterable[str], indent: str = "    ") -> str:
    """Items with commas between, in lines of 120."""
    text = " ".join(f"{item.replace(' ', chr(0))}," for item in items)
    return textwrap.fill(text, 120, initial_indent=indent, subsequent_indent=indent).replace(chr(0), " ")


def facade(space: str, names: Names) -> str:
    by_module = defaultdict(list)
    for name, (module, own) in sorted(names.items()):
        by_module[module].append(f"{own} as {name}")  # an editor hides what a stub imports without `as`
    lines = [f'"""{DESCRIPTIONS.get(space, f"`tf.{space}`.")}"""', f"# {NOTICE}"]
    lines += [f"from {OUTSIDE[space]} import *"] if space in OUTSIDE else []
    for module, listed in sorted(by_module.items()):
        line = f"from {module} import ({', '.join(listed)})"
        lines.append(line if len(line) <= 120 else f"from {module} import (\n{wrapped(listed)}\n)")
    quoted = (f'"{name}"' for name in sorted(names))
    return "\n".join([*lines, "", f"__all__ = [\n{wrapped(quoted)}\n]", ""])


def facades(spaces: dict[str, Names]) -> dict[Path, str]:
    texts = {space: facade(space, names) for space, names in spaces.items()}
    texts |= {space: f"# {NOTICE}\nfrom {f'{LISTS}.{to}'.rstrip('.')} import *\n" for space, to in LINKS.items()}
    packages = {space.rpartition(".")[0] for space in texts}
    paths = {space: FOLDER.joinpath(*space.split(".")) for space in texts}
    files = {paths[x] / "__init__.pyi" if x in packages else paths[x].with_suffix(".pyi"): texts[x] for x in texts}
    return files | {FOLDER / "py.typed": "partial\n"}  # the wheel has a copy of the folder as `fuseflow-stubs`


def op_table() -> str:
    by_module = defaultdict(list)
    for op_type, modules in sorted(registry.REGISTERED_IN.items()):
        for module in modules:
            by_module[module].append(op_type)
    lines = (f"{module}: {' '.join(types)}" for module, types in sorted(by_module.items()))
    filled = (textwrap.fill(line, 120, subsequent_indent="    ") for line in lines)
    return "\n".join([f"# The op types that each module has a record of. {NOTICE}", *filled, ""])


def listed(title: str, names: Iterable[str]) -> str:
    return f"### {title}\n```\n{textwrap.fill(' '.join(sorted(names)), 120)}\n```\n"


def supported(spaces: dict[str, Names]) -> str:
    lines = [SUPPORTED, "## Names"]
    for space, names in spaces.items():
        included = INCLUDES.get(space, "").split()
        inner = {name for name in names if (path := f"{space}.{name}".lstrip(".")) in spaces or path in LINKS}
        own = names.keys() - inner - {name for other in included for name in spaces[other]}
        others = [f"`tf.{other}`" for other in included] + ([f"`{OUTSIDE[space]}`"] if space in OUTSIDE else [])
        title = f"`{f'tf.{space}'.rstrip('.')}`"
        if own:
            lines.append(listed(title, own))
        if others:
            lines.append(textwrap.fill(f"{title} has all the names of {', '.join(others)}.", 120) + "\n")
    lines += ["### Other names for namespaces", "| namespace | is |", "|---|---|"]
    lines += [f"| `tf.{space}` | `{f'tf.{to}'.rstrip('.')}` |" for space, to in LINKS.items()]
    return "\n".join([*lines, "", IMPORTABLE, listed("Types", filter(is_importable, registry.all_types()))])


def is_importable(op_type: str) -> bool:
    """Of TensorFlow's types. Those of datasets have a rule but no signature, and one with neither is fuseflow's own."""
    has_rule = registry.import_rule(op_type) and not registry.is_defined(op_type) and op_type[0] != "_"
    return bool(has_rule or registry.signature_of(op_type)) and op_type not in ONLY_EXPORTED


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="\n")


def generated() -> dict[Path, str]:
    import_records("formats", "frontend", "runtime")
    # Libraries use public names as they load, and the lists that are checked in may be stale.
    with tempfile.TemporaryDirectory() as scratch:
        for path, text in facades(namespaces()).items():
            write(Path(scratch, path.relative_to(FOLDER)), text)
        served.FOLDER = scratch
        served.serve("fuseflow")
        import_records("api", "libraries", "tools")
    spaces = namespaces()
    tables = {Path(registry.TABLE): op_table(), FOLDER / "private_names.txt": private_table()}
    return facades(spaces) | tables | {ROOT / "docs" / "supported.md": supported(spaces)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true")
    is_check, files = parser.parse_args().check, generated()
    stale = [path for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]
    stale += [path for path in FOLDER.rglob("*.pyi") if path not in files]
    if is_check and stale:
        sys.exit(f"Run tools/generate_api.py. Stale: {', '.join(str(path.relative_to(ROOT)) for path in stale)}")
    for path in stale:
        if path in files:
            write(path, files[path])
        else:
            path.unlink()


if __name__ == "__main__":
    main()
