"""A transport for Dask: TCP on one machine, whose two ends prove that they are one user before Dask reads a byte.

The file system vouches for both, so no secret is kept, and the processes need not agree on a home or any setting:

1. The client sends a random number.
2. The listener writes a file that only its user can read, and answers with the path. The file has a digest of that
   number and of the connection's two addresses, and then a random token.
3. The client checks that the file is its own user's, and has that digest. That proves the listener. It sends the token.
4. The listener compares the token. That proves the client. It removes the file.

The addresses are in the digest because another user can take the port of a task that has yet to start, and pass all of
this on to a real one. TLS would do too, but it takes four times the processor's time to move a tensor.
"""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import logging
import os
import secrets
import stat
import struct
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import platformdirs
from distributed.comm import registry, tcp
from distributed.comm.core import CommClosedError

SCHEME = "same-user"
RANDOM_BYTES = 32
PROOF_SECONDS = 60  # after which a listener drops a client that has proved nothing, and its file
FILE_PREFIX = "fuseflow-proof-"

# Dask's own listener takes this for the length of a message, and so rejects what follows, without waiting for more.
_OPENING = struct.pack("Q", RANDOM_BYTES)
_ANSWER = struct.Struct("!8sH")  # `_SIGNATURE`, and the length of the path
_SIGNATURE = b"fuseflow"

_log = logging.getLogger("fuseflow")


class Stranger(Exception):
    """The listener has not proved that it is this user's."""


def _folder() -> str:
    """Windows gives a file no owner or mode that Python can see, but guards the user's own temporary folder."""
    return platformdirs.user_runtime_dir(ensure_exists=True) if sys.platform == "win32" else tempfile.gettempdir()


def _is_private(descriptor: int) -> bool:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or status.st_nlink != 1:
        return False
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o077)


def _digest(number: bytes, client: tuple[Any, ...], listener: tuple[Any, ...]) -> bytes:
    return hashlib.sha256(number + repr((client[:2], listener[:2])).encode()).digest()


@contextlib.contextmanager
def _private_file(content: bytes) -> Iterator[str]:
    """Its path, which is empty if there can be no such file."""
    with contextlib.ExitStack() as stack:
        try:
            descriptor, path = tempfile.mkstemp(prefix=FILE_PREFIX, dir=_folder())
            stack.callback(_remove, path)
            with open(descriptor, "wb") as file:
                if not _is_private(descriptor):
                    raise PermissionError(f"the file system of {path} does not keep a file private")
                file.write(content)
        except OSError as error:
            _log.error("A task needs a temporary folder to admit a client. Set TMPDIR to another: %s", error)
            path = ""
        yield path


def _remove(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)


def _token_in(path: str, digest: bytes) -> bytes:
    """A stranger may have chosen the path, to make this process wait on a pipe or give away a file."""
    folder, name = os.path.split(path)
    if not name.startswith(FILE_PREFIX) or "\0" in path or (sys.platform == "win32" and folder != _folder()):
        raise Stranger("it belongs to another user")
    flags = sum(getattr(os, flag, 0) for flag in ("O_RDONLY", "O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
    try:
        descriptor = os.open(path, flags)
    except FileNotFoundError:
        raise Stranger(f"it belongs to another user, or this process does not see its folder {folder!r}") from None
    except OSError as error:
        raise Stranger(f"it belongs to another user, or its proof cannot be read ({error.strerror})") from None
    try:
        if not _is_private(descriptor):
            raise Stranger("it belongs to another user")
        content = os.read(descriptor, len(digest) + RANDOM_BYTES)
    finally:
        os.close(descriptor)
    if content[:-RANDOM_BYTES] != digest:
        raise Stranger("the connection passes through another program, such as a tunnel")
    return content[-RANDOM_BYTES:]


async def _prove_as_client(stream: Any) -> None:
    number = secrets.token_bytes(RANDOM_BYTES)
    digest = _digest(number, stream.socket.getsockname(), stream.socket.getpeername())
    await stream.write(_OPENING + number)
    signature, length = _ANSWER.unpack(await stream.read_bytes(_ANSWER.size))
    if signature != _SIGNATURE:
        raise Stranger("it offers no proof of its user")
    if not length:
        raise OSError("it cannot write a private file in its temporary folder")
    await stream.write(_token_in(os.fsdecode(await stream.read_bytes(length)), digest))


async def _admits(stream: Any) -> bool:
    ends = stream.socket.getpeername(), stream.socket.getsockname()
    if await stream.read_bytes(len(_OPENING)) != _OPENING:
        return False
    number, token = await stream.read_bytes(RANDOM_BYTES), secrets.token_bytes(RANDOM_BYTES)
    with _private_file(_digest(number, *ends) + token) as path:
        await stream.write(_ANSWER.pack(_SIGNATURE, len(encoded := os.fsencode(path))) + encoded)
        return bool(path) and secrets.compare_digest(await stream.read_bytes(RANDOM_BYTES), token)


class _Listener(tcp.TCPListener):
    prefix = f"{SCHEME}://"

    async def _prepare_stream(self, stream: Any, address: str) -> Any:
        """Dask's own handshake comes after this, and already unpickles what it reads."""
        with contextlib.suppress(OSError):
            async with asyncio.timeout(PROOF_SECONDS):
                if await _admits(stream):
                    return stream
        stream.close()
        return None


class _ClientComm(tcp.TCP):
    """The proof comes with its first write. Dask gives the connector too little time for a task that is busy."""

    _is_proved = False

    async def write(self, *arguments: Any, **options: Any) -> int:
        if not self._is_proved:
            try:
                await _prove_as_client(self.stream)
                self._is_proved = True
            except OSError as error:
                raise CommClosedError(str(error)) from None
            finally:
                if not self._is_proved:
                    self.abort()
        return await super().write(*arguments, **options)

    async def read(self, *arguments: Any, **options: Any) -> Any:
        if not self._is_proved:
            raise CommClosedError("the listener has yet to prove its user")
        return await super().read(*arguments, **options)


class _Connector(tcp.TCPConnector):
    prefix, comm_class = _Listener.prefix, _ClientComm


class _Backend(tcp.TCPBackend):
    _connector_class, _listener_class = _Connector, _Listener


registry.backends[SCHEME] = _Backend()
