"""`tf.flags`: absl's flags, with a `FLAGS` that parses the command line when a flag is first read."""

from __future__ import annotations

import functools as _functools
import sys as _sys
from collections.abc import Callable as _Callable
from typing import Any as _Any

from absl import flags as _absl
from absl.flags import *  # noqa: F403

from fuseflow.namespaces import late_names as _late_names

_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}


class _ParsingFlags:
    """Stands for absl's FLAGS. Arguments that name no flag are left alone."""

    def __getattribute__(self, name: str) -> _Any:
        if not _absl.FLAGS.is_parsed() and name in _absl.FLAGS:
            _absl.FLAGS(_sys.argv, known_only=True)
        return getattr(_absl.FLAGS, name)


def _forwarded(method: str) -> _Callable[..., _Any]:
    return lambda self, *args, **kwargs: getattr(_absl.FLAGS, method)(*args, **kwargs)


for _method in "call contains delattr dir getitem iter len setattr setitem str".split():  # noqa: SIM905
    setattr(_ParsingFlags, f"__{_method}__", _forwarded(f"__{_method}__"))

FLAGS: _Any = _ParsingFlags()  # type: ignore[no-redef]


def _with_old_keywords(define: _Callable[..., _Any]) -> _Callable[..., _Any]:
    @_functools.wraps(define)
    def renaming(*args: _Any, **kwargs: _Any) -> _Any:
        return define(*args, **{_OLD_KEYWORDS.get(key, key): value for key, value in kwargs.items()})

    return renaming


for _kind in ("bool", "boolean", "float", "integer", "string"):
    globals()[f"DEFINE_{_kind}"] = _with_old_keywords(getattr(_absl, f"DEFINE_{_kind}"))
_absl.disclaim_key_flags()  # so that `--help` lists a flag under the module that called us

__getattr__ = _late_names(__name__)
