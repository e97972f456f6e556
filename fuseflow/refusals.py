"""The error with which fuseflow's own code refuses a value. It is apart from `errors.py`, all of which is public."""

from __future__ import annotations

from fuseflow import errors


def invalid(message: str) -> errors.InvalidArgumentError:
    return errors.InvalidArgumentError(None, None, message)
