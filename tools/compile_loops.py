"""Writes fuseflow/native/compiled/: LLVM's text for each hand-written loop that has changed, or with --all for each."""

import importlib
import os
import re
import sys
from pathlib import Path

import fuseflow
from fuseflow.native.loops import COMPILED, Loop, Variant

# The text is for any processor. It is vectorised, if at all, on the machine that runs it.
PORTABLE = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_LOOP_VECTORIZE": "0", "NUMBA_OPT": "0"}


def variants() -> list[Variant]:
    package, found = Path(fuseflow.__file__).parent, {}
    for path in sorted(package.rglob("*.py")):
        if re.search(r"^@loop\(", path.read_text(encoding="utf-8"), re.MULTILINE):
            module = importlib.import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
            loops = [each for each in vars(module).values() if isinstance(each, Loop)]
            found |= {variant.path: variant for each in loops for variant in each.variants.values()}
    return list(found.values())


def main() -> None:
    os.environ.update(PORTABLE)
    wanted = variants()
    for path in set(Path(COMPILED).glob("*.ll")) - {Path(variant.path) for variant in wanted}:
        path.unlink()
    for variant in wanted:
        if "--all" in sys.argv or variant.shipped_text() is None:
            from fuseflow.native.translation import translate

            print(variant.name, flush=True)
            Path(variant.path).write_text(variant.heading() + translate(variant), encoding="utf-8")


if __name__ == "__main__":
    main()
