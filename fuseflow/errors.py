"""`tf.errors`: the exceptions that running a graph raises, and their status codes."""

from __future__ import annotations

from typing import Any, ClassVar

from fuseflow.exports import export

OK = 0
CANCELLED = 1
UNKNOWN = 2
INVALID_ARGUMENT = 3
DEADLINE_EXCEEDED = 4
NOT_FOUND = 5
ALREADY_EXISTS = 6
PERMISSION_DENIED = 7
RESOURCE_EXHAUSTED = 8
FAILED_PRECONDITION = 9
ABORTED = 10
OUT_OF_RANGE = 11
UNIMPLEMENTED = 12
INTERNAL = 13
UNAVAILABLE = 14
DATA_LOSS = 15
UNAUTHENTICATED = 16

_TYPE_OF_CODE: dict[int, type[_CodedError]] = {}


@export("OpError")
class OpError(Exception):
    """An op failed while the graph ran. `op` is that Operation, where it is known."""

    def __init__(self, node_def: Any, op: Any, message: str, error_code: int) -> None:
        super().__init__(message)
        self.node_def = node_def
        self.op = op
        self.message = message
        self.error_code = error_code

    def __str__(self) -> str:
        return self.message

    def __reduce__(self) -> tuple[Any, ...]:
        # The op stays behind: it would drag its whole graph along.
        return type(self), (None, None, self.message, self.error_code)


class _CodedError(OpError):
    """An OpError whose class implies its code."""

    _code: ClassVar[int]

    def __init_subclass__(cls, code: int | None = None) -> None:
        if code is not None:
            cls._code = code
            _TYPE_OF_CODE[code] = cls

    def __init__(self, node_def: Any, op: Any, message: str, error_code: int | None = None) -> None:
        super().__init__(node_def, op, message, self._code if error_code is None else error_code)


class CancelledError(_CodedError, code=CANCELLED):
    """The step or the op was cancelled."""


class UnknownError(_CodedError, code=UNKNOWN):
    """A failure that fits no other class."""


class InvalidArgumentError(_CodedError, code=INVALID_ARGUMENT):
    """An op was given a value or a shape that it cannot take, or a feed is missing."""


class DeadlineExceededError(_CodedError, code=DEADLINE_EXCEEDED):
    """The step ran out of time."""


class NotFoundError(_CodedError, code=NOT_FOUND):
    """A file, a key or another named thing does not exist."""


class AlreadyExistsError(_CodedError, code=ALREADY_EXISTS):
    """The thing to be created is there already."""


class PermissionDeniedError(_CodedError, code=PERMISSION_DENIED):
    """The caller may not do this."""


class ResourceExhaustedError(_CodedError, code=RESOURCE_EXHAUSTED):
    """Memory or another resource ran out."""


class FailedPreconditionError(_CodedError, code=FAILED_PRECONDITION):
    """The state does not allow the op, as when a variable is read before it is initialized."""


class AbortedError(_CodedError, code=ABORTED):
    """The op was abandoned because of something that ran at the same time."""


class OutOfRangeError(_CodedError, code=OUT_OF_RANGE):
    """The input has come to its end."""


class UnimplementedError(_CodedError, code=UNIMPLEMENTED):
    """The op does not support this case."""


class InternalError(_CodedError, code=INTERNAL):
    """An invariant of the runtime was broken."""


class UnavailableError(_CodedError, code=UNAVAILABLE):
    """A device or a task cannot be reached at present."""


class DataLossError(_CodedError, code=DATA_LOSS):
    """Stored data is truncated or corrupt."""


class UnauthenticatedError(_CodedError, code=UNAUTHENTICATED):
    """The request has no valid credentials."""


class raise_exception_on_not_ok_status:
    """The context of a call into TensorFlow's C++. Here errors are exceptions already, so it has no status to give."""

    def __enter__(self) -> None:
        return None

    def __exit__(self, *exception: object) -> None:
        return None


def exception_type_from_error_code(error_code: int) -> type[_CodedError]:
    """The exception class that has this status code."""
    return _TYPE_OF_CODE[error_code]


def error_code_from_exception_type(cls: type[OpError]) -> int:
    """The status code of this exception class."""
    return getattr(cls, "_code", UNKNOWN)
