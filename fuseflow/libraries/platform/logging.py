"""`tf.logging`. It writes to the logger "tensorflow", which is the one that programs configure."""

from __future__ import annotations

import collections
import logging
import sys
from typing import Any

from fuseflow.exports import export, export_names


class _Fallback(logging.Handler):
    """Writes to standard error while the program has no handler of its own at the root, so no line comes twice."""

    def emit(self, record: logging.LogRecord) -> None:
        if not (_logger.propagate and logging.root.handlers):
            print(self.format(record), file=sys.stderr)


DEBUG, INFO, WARN, ERROR, FATAL = logging.DEBUG, logging.INFO, logging.WARN, logging.ERROR, logging.FATAL

_logger = logging.getLogger("tensorflow")
if not _logger.handlers:
    _logger.addHandler(_Fallback())
    _logger.handlers[0].setFormatter(logging.Formatter(logging.BASIC_FORMAT))

debug, info, warning, error, fatal, log = (
    _logger.debug, _logger.info, _logger.warning, _logger.error, _logger.fatal, _logger.log,
)  # fmt: skip
warn, vlog = warning, log

_calls_from: collections.Counter[tuple[str, int]] = collections.Counter()


@export("get_logger", "logging.get_logger")
def get_logger() -> logging.Logger:
    return _logger


@export("logging.get_verbosity")
def get_verbosity() -> int:
    return _logger.getEffectiveLevel()


@export("logging.set_verbosity")
def set_verbosity(v: int | str) -> None:
    """Sets the least level that is logged, for fuseflow's own messages too."""
    _logger.setLevel(v)
    logging.getLogger("fuseflow").setLevel(v)


@export("logging.TaskLevelStatusMessage")
def TaskLevelStatusMessage(msg: Any) -> None:
    error(msg)


@export("logging.flush")
def flush() -> None:
    for handler in _logger.handlers:
        handler.flush()


def _count_call() -> int:
    """How often the line that called our caller has done so before."""
    frame = sys._getframe(2)
    line = frame.f_code.co_filename, frame.f_lineno
    _calls_from[line] += 1
    return _calls_from[line] - 1


@export("logging.log_if")
def log_if(level: int, msg: Any, condition: Any, *args: Any) -> None:
    if condition:
        log(level, msg, *args, stacklevel=2)


@export("logging.log_every_n")
def log_every_n(level: int, msg: Any, n: int, *args: Any) -> None:
    """Logs on the first call from a line, and on every nth after it."""
    if _count_call() % n == 0:
        log(level, msg, *args, stacklevel=2)


@export("logging.log_first_n")
def log_first_n(level: int, msg: Any, n: int, *args: Any) -> None:
    """Logs on the first n calls from a line."""
    if _count_call() < n:
        log(level, msg, *args, stacklevel=2)


export_names(__name__, "DEBUG ERROR FATAL INFO WARN debug error fatal info log vlog warn warning", "logging")
