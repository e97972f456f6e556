"""The HTTP side, on Starlette and Uvicorn. The event loop only moves bytes; threads parse, run and write."""

from __future__ import annotations

import asyncio
import logging
import re
import socket
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import uvicorn
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from fuseflow import errors
from fuseflow.tools.cli import cause_of
from fuseflow.tools.serving import json_values, methods
from fuseflow.tools.serving.versions import Versions

MAX_HELD_REQUESTS = 16  # the bodies in memory may come to so many of the largest size
IDLE_SECONDS = 75  # longer than load balancers keep a connection, so that it is they who close it

_URL = re.compile(
    r"/v1/models/(?P<name>[^/:]+)(?:/versions/(?P<version>[0-9]{1,19})|/labels/(?P<label>[^/:]+))?"
    rf"(?P<metadata>/metadata)?(?::(?P<method>{'|'.join(methods.METHODS)}))?"
)
_STATUS_OF_CODE = {
    errors.INVALID_ARGUMENT: 400, errors.FAILED_PRECONDITION: 400, errors.OUT_OF_RANGE: 400,
    errors.UNAUTHENTICATED: 401, errors.PERMISSION_DENIED: 403, errors.NOT_FOUND: 404, errors.ALREADY_EXISTS: 409,
    errors.ABORTED: 409, errors.RESOURCE_EXHAUSTED: 429, errors.CANCELLED: 499, errors.UNIMPLEMENTED: 501,
    errors.UNAVAILABLE: 503, errors.DEADLINE_EXCEEDED: 504,
}  # fmt: skip

_log = logging.getLogger(__name__)


def _failure(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, errors.OpError):
        return _STATUS_OF_CODE.get(error.error_code, 500), cause_of(error)
    if isinstance(error, ValueError | MemoryError):
        return 400 if isinstance(error, ValueError) else 429, cause_of(error)
    _log.error("A request failed", exc_info=error)
    return 500, f"{type(error).__name__} in the server. Its log has the details"


class Application:
    def __init__(self, versions: Versions, max_bytes: int, seconds: float, threads: int) -> None:
        self._versions, self._max_bytes, self.seconds = versions, max_bytes, seconds
        self._workers = ThreadPoolExecutor(threads, "fuseflow-request")
        self._held_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = bytearray()
        try:
            status, content = 200, await self._answer(Request(scope, receive), body)
        except ClientDisconnect:
            return
        except Exception as error:
            status, cause = _failure(error)
            content = json_values.dumps({"error": cause.encode(errors="replace").decode()})
        finally:
            self._held_bytes -= len(body)
        await Response(content, status, media_type="application/json")(scope, receive, send)

    async def _answer(self, request: Request, body: bytearray) -> bytes:
        url = _URL.fullmatch(path := request.scope["path"])
        if not url or request.method != ("POST" if url["method"] else "GET") or (url["method"] and url["metadata"]):
            message = f"Malformed request: {request.method} {path[:200]}"
            raise HTTPException(400 if path.startswith("/v1/") else 404, message)
        wanted = url["name"], int(url["version"]) if url["version"] else None, url["label"]
        if url["metadata"]:
            with self._versions.using(*wanted) as loaded:
                return json_values.dumps(methods.metadata(url["name"], loaded.number, loaded.servable))
        if not url["method"]:
            return json_values.dumps(self._versions.status(*wanted))
        await self._read(request, body)
        encoding = request.headers.get("content-encoding", "identity").lower()

        def work() -> bytes:
            with self._versions.using(*wanted) as loaded:
                asked = json_values.loads(self._unpacked(body, encoding))
                return json_values.dumps(methods.METHODS[url["method"]](loaded.servable, asked))

        return await asyncio.get_running_loop().run_in_executor(self._workers, work)

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise HTTPException(413, f"The request is larger than the limit of {self._max_bytes} bytes")

    async def _read(self, request: Request, body: bytearray) -> None:
        self._check_size(int(request.headers.get("content-length", 0)))
        try:
            async with asyncio.timeout(self.seconds):
                async for part in request.stream():
                    self._check_size(len(body) + len(part))
                    if self._held_bytes + len(part) > MAX_HELD_REQUESTS * self._max_bytes:
                        raise HTTPException(503, "The server holds too many large requests. Try again")
                    body += part
                    self._held_bytes += len(part)
        except TimeoutError:
            raise HTTPException(408, f"The request did not arrive within {self.seconds:g} s") from None

    def _unpacked(self, body: bytearray, encoding: str) -> bytes | bytearray:
        if encoding == "identity":
            return body
        if encoding != "gzip":
            raise HTTPException(415, f"The Content-Encoding must be gzip or none, not {json_values.quoted(encoding)}")
        try:
            unpacked = (stream := zlib.decompressobj(zlib.MAX_WBITS | 16)).decompress(body, self._max_bytes + 1)
        except zlib.error as error:
            raise ValueError(f"The request is not valid gzip: {error}") from None
        self._check_size(len(unpacked))
        if not stream.eof or stream.unused_data:
            raise ValueError("The request is not one whole gzip stream")
        return unpacked


def bound(host: str, port: int) -> socket.socket:
    """A socket that refuses connections until it listens."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with ExitStack() as on_failure:
            listener = on_failure.enter_context(socket.socket(family, kind, protocol))
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
            on_failure.pop_all()
    except OSError as error:
        raise OSError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
    return listener


def serve(application: Application, listener: socket.socket) -> None:
    """On SIGTERM or SIGINT it stops listening, finishes the requests that have begun, and raises that signal again."""
    config = uvicorn.Config(
        application,
        http="h11",  # the other parser has no limit on the size of headers
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=round(2 * application.seconds) + 1,  # to arrive, and to run
    )
    uvicorn.Server(config).run([listener])
