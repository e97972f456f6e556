"""Keeps the right versions of a model loaded, while requests use them."""

from __future__ import annotations

import ctypes
import gc
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fuseflow import errors
from fuseflow.formats import files, paths
from fuseflow.frontend.saving import saved_model
from fuseflow.tools.cli import cause_of, models
from fuseflow.tools.serving.servable import Servable

RETRY_SECONDS, MAX_ATTEMPTS = 60, 5  # for files that have not changed, since the fault may have been the machine's
MAX_ENDED = 16  # versions that are no longer served, but still have a status

_CODE_NAMES = {code: name for name, code in vars(errors).items() if name.isupper() and isinstance(code, int)}

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Loaded:
    number: int
    servable: Servable
    listing: Any  # of the files that it was loaded from
    users: int = 0


@dataclass
class Failure:
    listing: Any
    code: int
    cause: str
    attempts: int
    time: float


def _numbered(folder: str) -> dict[int, str]:
    names = (name for name in files.listdir(folder) if name.isascii() and name.isdecimal())
    return {int(name): path for name in names if files.isdir(path := paths.join(folder, name))}


def _listing(path: str) -> Any:
    """What changes when a file of the SavedModel is added, removed or written to."""
    folders = [path, *(paths.join(path, x) for x in (saved_model.VARIABLES_DIRECTORY, saved_model.ASSETS_DIRECTORY))]
    try:
        found = [paths.join(folder, name) for folder in filter(files.isdir, folders) for name in files.listdir(folder)]
        return [(name, files.stat(name)) for name in found if files.isfile(name)]
    except errors.OpError:
        return object()  # it is changing, and equal to no other


def _release_memory() -> None:
    gc.collect()  # a graph is full of cycles
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc keeps what is freed below anything that is still in use


class Versions:
    """It serves the newest `keep` versions that load, and those that have labels.

    A version enters service only once it is compiled, and leaves only after its successor has entered. Only `start`
    and `look` change anything, on one thread at a time.
    """

    def __init__(self, path: str, load: Callable[[str], Servable], keep: int, labels: Mapping[str, int]) -> None:
        self._path, self._load, self._keep, self._labels = path, load, keep, labels
        is_one_model = not files.isdir(path) or saved_model.contains_saved_model(path) or models.checkpoint_at(path)
        parent, last = os.path.split(os.path.abspath(path) if files.is_local(path) else path.rstrip("/"))
        self._only = None if not is_one_model else int(last) if last.isdecimal() else 1
        if is_one_model and last.isdecimal():
            last = os.path.basename(parent)
        self.name = os.path.splitext(last)[0] if files.isfile(path) else last
        self._lock = threading.Lock()  # for the next four, and each count of users
        self._serving: dict[int, Loaded] = {}
        self._retiring: list[Loaded] = []
        self._loading: int | None = None
        self._ended: dict[int, Failure | None] = {}
        self._seen: dict[int, Any] = {}  # the listings at the last look
        self._complaint = ""  # what it logged, which it does not repeat

    # For requests

    def _number(self, version: int | None, label: str | None) -> int | None:
        if label is not None and label not in self._labels:
            raise ValueError(f"Unrecognized servable version label: {label}")
        return version if label is None else self._labels[label]

    @contextmanager
    def using(self, name: str, version: int | None, label: str | None) -> Iterator[Loaded]:
        """By default the newest. It stays loaded until the end, even if it leaves service."""
        number = self._number(version, label) if name == self.name else version
        with self._lock:
            loaded = self._serving.get(max(self._serving) if number is None else number)
            if loaded is None or name != self.name:
                wanted = f"Latest({name})" if number is None else f"Specific({name}, {number})"
                raise errors.NotFoundError(None, None, f"Servable not found for request: {wanted}")
            loaded.users += 1
        try:
            yield loaded
        finally:
            with self._lock:
                loaded.users -= 1

    def status(self, name: str, version: int | None, label: str | None) -> Any:
        if name != self.name:
            raise errors.NotFoundError(None, None, f"Could not find any versions of model {name}")
        with self._lock:
            failures = dict(self._ended)
            states = dict.fromkeys(failures, "END") | {loaded.number: "UNLOADING" for loaded in self._retiring}
            states |= {} if self._loading is None else {self._loading: "LOADING"}
            states |= dict.fromkeys(self._serving, "AVAILABLE")
        if (wanted := self._number(version, label)) is not None and wanted not in states:
            raise errors.NotFoundError(None, None, f"Could not find version {wanted} of model {name}")
        entries = []
        for number in sorted(states, reverse=True) if wanted is None else [wanted]:
            failure = failures[number] if states[number] == "END" else None
            code, cause = (failure.code, failure.cause) if failure else (errors.OK, "")
            health = {"error_code": _CODE_NAMES[code], "error_message": cause}
            entries.append({"version": str(number), "state": states[number], "status": health})
        return {"model_version_status": entries}

    # Loading

    def start(self) -> None:
        """Loads what there is now, and raises unless that can be served."""
        found = _numbered(self._path) if self._only is None else {self._only: self._path}
        if not found:
            raise ValueError(f"{self._path} holds neither a model nor numbered versions of one")
        for label, number in self._labels.items():
            if number not in found:
                raise ValueError(f"The label {label} is for version {number}, which {self._path} does not have")
        self._update(found, waits=False)
        for number in self._labels.values() if self._serving else [max(found)]:
            if failure := self._ended.get(number):
                raise ValueError(f"Cannot serve {found[number]}: {failure.cause}")

    def watch(self, seconds: float, stop: threading.Event) -> None:
        while self._only is None and not stop.wait(seconds):
            self.look()

    def look(self) -> None:
        """Follows the folder. Nothing that it finds there may end the service."""
        try:
            self._update(_numbered(self._path), waits=True)
            self._complaint = ""
        except Exception as error:
            if self._complaint != cause_of(error):
                self._complaint = cause_of(error)
                _log.warning("Cannot look for versions: %s", self._complaint)
        self._free_unused()

    def _update(self, found: Mapping[int, str], waits: bool) -> None:
        """With `waits`, a version is left alone until it looks as it did the last time, since it may be on its way."""
        earlier, self._seen = self._seen, {}
        wanted: list[int] = []
        for number in sorted(found, reverse=True):
            if len(wanted) < self._keep or number in self._labels.values():
                listing = self._seen[number] = _listing(found[number])
                if self._is_due(number, listing) and (not waits or earlier.get(number) == listing):
                    self._try(number, found[number], listing)
                if number in self._serving:
                    wanted.append(number)
        with self._lock:
            for number in self._serving.keys() - {*wanted, *self._labels.values()} if wanted else ():
                self._retiring.append(self._serving.pop(number))
                self._ended[number] = None
            for number in [each for each in self._ended if each not in self._seen][:-MAX_ENDED]:
                del self._ended[number]

    def _is_due(self, number: int, listing: Any) -> bool:
        if number in self._serving and self._serving[number].listing == listing:
            return False
        if (failure := self._ended.get(number)) is None or failure.listing != listing:
            return True
        return failure.attempts < MAX_ATTEMPTS and time.monotonic() > failure.time + RETRY_SECONDS

    def _try(self, number: int, path: str, listing: Any) -> None:
        began, self._loading = time.monotonic(), number
        try:
            if self._only is None and not saved_model.contains_saved_model(path):
                raise errors.NotFoundError(None, None, f"{path} has no {saved_model.SAVED_MODEL_FILENAME_PB}")
            loaded = Loaded(number, self._load(path), listing)
            if self._serving and _listing(path) != listing:
                loaded.servable.close()
                raise errors.AbortedError(None, None, "Its files changed while they were read")
        except Exception as error:
            last = self._ended.get(number)
            attempts = 1 + (last.attempts if last and last.listing == listing else 0)
            code = getattr(error, "error_code", errors.UNKNOWN)
            with self._lock:
                self._ended[number] = Failure(listing, code, cause_of(error), attempts, time.monotonic())
            if self._only is None:
                _log.error("Cannot load version %d: %s", number, cause_of(error))
        else:
            with self._lock:
                self._retiring += [self._serving[number]] if number in self._serving else []
                self._serving[number] = loaded
                self._ended.pop(number, None)
            _log.info("Loaded version %d in %.1f s", number, time.monotonic() - began)
        self._loading = None
        _release_memory()

    def _free_unused(self) -> None:
        """One that is out of service gets no new users, so the count needs no lock here."""
        if unused := [loaded for loaded in self._retiring if not loaded.users]:
            self._retiring = [loaded for loaded in self._retiring if loaded not in unused]
            while unused:
                _log.info("Unloaded version %d", unused[-1].number)
                unused.pop().servable.close()
            _release_memory()
