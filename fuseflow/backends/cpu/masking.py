"""Keeps masked loads apart from the instructions that use them.

With AVX-512, LLVM 22 folds such a load into a user that has the same mask, even a shuffle, which then reads every lane
and may fault. It folds only a load that has one user, so each is given a second, which makes no code.
"""

from __future__ import annotations

import re

from fuseflow.backends import llvm

_MASKED_LOAD = re.compile(r"^(%\w+) = call (<\d+ x \w+>) @llvm\.masked\.load\..*$", re.MULTILINE)


def with_loads_apart(text: str, machine: llvm.Machine) -> str:
    if not machine.has("avx512f"):
        return text
    text, count = _MASKED_LOAD.subn(r"\g<0>\ncall void (...) @llvm.fake.use(\2 \1)", text)
    return f"{text}\ndeclare void @llvm.fake.use(...)\n" if count else text
