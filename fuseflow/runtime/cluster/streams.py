"""What a channel needs of the Tornado stream under Dask's comm, so that a long transfer is not taken for a silence."""

from __future__ import annotations

import math
import socket
import ssl
from typing import Any

TURN_BYTES = 1 << 23  # that a stream may move each way before the event loop serves the others
MIN_KERNEL_SECONDS = 30  # a client may be paused for this long, however soon it gives up on a task


def outlast(connection: socket.socket, seconds: float) -> None:
    """Dask has the kernel drop a connection that is stuck for 30 s. This leaves the first `seconds` to the channel.

    The kernel still finds a client that is cut off, since nothing acknowledges the task's beats.
    """
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 0)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        milliseconds = math.ceil(min(1000 * max(2 * seconds, MIN_KERNEL_SECONDS), 2**31 - 1))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)


class Traffic:
    """Counts the bytes that a stream receives, and makes it take turns.

    Tornado reads or writes until the socket would block. With a peer that keeps up, that is the end of the tensor, and
    until then the process would send no beats. So now and then the stream is told that its socket would block.
    """

    def __init__(self, stream: Any) -> None:
        self.received = 0
        self._socket, self._read, self._write = stream.socket, stream.read_from_fd, stream.write_to_fd
        self._read_in_turn = self._written_in_turn = 0
        stream.read_from_fd, stream.write_to_fd = self._read_some, self._write_some

    def _has_decrypted(self) -> bool:
        """No event announces such bytes, so a turn must not end before them."""
        return isinstance(self._socket, ssl.SSLSocket) and self._socket.pending() > 0

    def _read_some(self, buffer: Any) -> int | None:
        if self._read_in_turn >= TURN_BYTES and not self._has_decrypted():
            self._read_in_turn = 0
            return None
        with memoryview(buffer) as whole, whole[:TURN_BYTES] as part:
            count = self._read(part)
        self._read_in_turn += count or 0
        self.received += count or 0
        return count

    def _write_some(self, data: memoryview) -> int:
        if self._written_in_turn >= TURN_BYTES:
            self._written_in_turn = 0
            return 0
        with data[:TURN_BYTES] as part:
            count = self._write(part)
        self._written_in_turn += count
        return count
