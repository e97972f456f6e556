"""`tf.flags`: absl's flags, with a `FLAGS` that parses the command line when a flag is first read."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

from absl import flags as absl

from fuseflow.exports import export_names

_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}


class _ParsingFlags:
    """Stands for absl's FLAGS. Arguments that name no flag are left alone."""

    def __getattribute__(self, name: str) -> Any:
        if not absl.FLAGS.is_parsed() and name in absl.FLAGS:
            absl.FLAGS(sys.argv, known_only=True)
        return getattr(absl.FLAGS, name)


def _forwarded(method: str) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: getattr(absl.FLAGS, method)(*args, **kwargs)


for _method in "call contains delattr dir getitem iter len setattr setitem str".split():  # noqa: SIM905
    setattr(_ParsingFlags, f"__{_method}__", _forwarded(f"__{_method}__"))

FLAGS: Any = _ParsingFlags()


def _with_old_keywords(define: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(define)
    def renaming(*args: Any, **kwargs: Any) -> Any:
        return define(*args, **{_OLD_KEYWORDS.get(key, key): value for key, value in kwargs.items()})

    return renaming


DEFINE_bool = _with_old_keywords(absl.DEFINE_bool)
DEFINE_boolean = _with_old_keywords(absl.DEFINE_boolean)
DEFINE_float = _with_old_keywords(absl.DEFINE_float)
DEFINE_integer = _with_old_keywords(absl.DEFINE_integer)
DEFINE_string = _with_old_keywords(absl.DEFINE_string)
absl.disclaim_key_flags()  # so that `--help` lists a flag under the module that called us

export_names(__name__, "DEFINE_bool DEFINE_boolean DEFINE_float DEFINE_integer DEFINE_string FLAGS", "flags")
