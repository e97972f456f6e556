"""`tf.logging`. It writes to the logger "tensorflow", which is the one that programs configure."""

from __future__ import annotations

import collections as _collections
import logging as _logging
import sys as _sys
from logging import DEBUG, ERROR, FATAL, INFO, WARN
from typing import Any as _Any

from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "DEBUG", "ERROR", "FATAL", "INFO", "WARN", "debug", "error", "fatal", "flush", "get_logger", "get_verbosity",
    "info", "log", "log_every_n", "log_first_n", "log_if", "set_verbosity", "vlog", "warn", "warning",
]  # fmt: skip


class _Fallback(_logging.Handler):
    """Writes to standard error while the program has no handler of its own at the root, so no line comes twice."""

    def emit(self, record: _logging.LogRecord) -> None:
        if not (_logger.propagate and _logging.root.handlers):
            print(self.format(record), file=_sys.stderr)


_logger = _logging.getLogger("tensorflow")
if not _logger.handlers:
    _logger.addHandler(_Fallback())
    _logger.handlers[0].setFormatter(_logging.Formatter(_logging.BASIC_FORMAT))

debug, info, warning, error, fatal, log = (
    _logger.debug, _logger.info, _logger.warning, _logger.error, _logger.fatal, _logger.log,
)  # fmt: skip
warn, vlog = warning, log

_calls_from: _collections.Counter[tuple[str, int]] = _collections.Counter()


def get_logger() -> _logging.Logger:
    return _logger


def get_verbosity() -> int:
    return _logger.getEffectiveLevel()


def set_verbosity(v: int | str) -> None:
    """Sets the least level that is logged, for fuseflow's own messages too."""
    _logger.setLevel(v)
    _logging.getLogger("fuseflow").setLevel(v)


def flush() -> None:
    for handler in _logger.handlers:
        handler.flush()


def _count_call() -> int:
    """How often the line that called our caller has done so before."""
    frame = _sys._getframe(2)
    line = frame.f_code.co_filename, frame.f_lineno
    _calls_from[line] += 1
    return _calls_from[line] - 1


def log_if(level: int, msg: _Any, condition: _Any, *args: _Any) -> None:
    if condition:
        log(level, msg, *args, stacklevel=2)


def log_every_n(level: int, msg: _Any, n: int, *args: _Any) -> None:
    """Logs on the first call from a line, and on every nth after it."""
    if _count_call() % n == 0:
        log(level, msg, *args, stacklevel=2)


def log_first_n(level: int, msg: _Any, n: int, *args: _Any) -> None:
    """Logs on the first n calls from a line."""
    if _count_call() < n:
        log(level, msg, *args, stacklevel=2)


__getattr__ = _late_names(__name__)
