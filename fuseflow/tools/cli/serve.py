"""Serve a model over HTTP, with TensorFlow Serving's REST API.

MODEL is a folder of numbered SavedModels, in which new versions are picked up, or anything that `predict` takes. The
server starts to listen once the model is compiled. On SIGTERM it finishes the requests that have begun.

    fuseflow serve models/digits
    curl -d '{"instances": [[0.5, 1.0]]}' http://localhost:8501/v1/models/digits:predict
"""

from __future__ import annotations

import argparse
import importlib.util
import logging
import math
import os
import re
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote

from fuseflow.tools.cli import requests
from fuseflow.tools.cli.step_options import positive

EXTRA = ("orjson", "starlette", "uvicorn")
MIN_THREADS = 4  # so that a few slow requests do not hold up the quick ones


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def _label(text: str) -> tuple[str, int]:
    if not (match := re.fullmatch(r"([^/:=]+)=([0-9]+)", text)):
        raise argparse.ArgumentTypeError(f"{text} is not LABEL=VERSION, such as stable=3")
    return match[1], int(match[2])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def option(name: str, metavar: str, kind: Callable[[str], object], default: object, text: str) -> None:
        parser.add_argument(name, metavar=metavar, type=kind, default=default, help=f"{text} (default: {default})")

    parser.add_argument("model", metavar="MODEL", help="a directory, a file, or the prefix of a checkpoint")
    option("--host", "ADDRESS", str, "127.0.0.1", "0.0.0.0 lets other machines in, with no authentication")
    option("--port", "PORT", int, 8501, "0 takes any free one")
    parser.add_argument("--name", help="the model's name in URLs (default: that of its folder or file)")
    option("--keep", "N", positive, 1, "serve the newest N versions")
    parser.add_argument(
        "--label", metavar="LABEL=VERSION", type=_label, action="append", default=[], help="serve that version too"
    )
    option("--poll", "SECONDS", _seconds, 1, "how often to look for versions")
    option("--max-request-bytes", "N", positive, 2**26, "the limit on a request's body")
    option("--timeout", "SECONDS", _seconds, 30, "how long a request may take to arrive, and to run")
    option("--threads", "N", positive, max(MIN_THREADS, os.cpu_count() or 1), "requests that run at once")
    parser.add_argument(
        "--fetch", metavar="NAME", action="append", default=[], help="an output, in place of the model's signatures"
    )
    requests.add_tags(parser)


def run(args: argparse.Namespace) -> None:
    if missing := [name for name in EXTRA if importlib.util.find_spec(name) is None]:
        raise ValueError(f"This needs {', '.join(missing)}: pip install 'fuseflow[serve]'")
    if not 0 <= args.port < 2**16:
        raise ValueError(f"There is no port {args.port}")
    from fuseflow.tools.serving import server
    from fuseflow.tools.serving.servable import Servable
    from fuseflow.tools.serving.versions import Versions

    def load(path: str) -> Servable:
        return Servable(path, args.tags, args.fetch, args.timeout)

    versions = Versions(args.model, load, args.keep, dict(args.label))
    versions.name = args.name or versions.name
    if not re.fullmatch(r"[^/:]+", versions.name):
        raise ValueError(f"A URL cannot have {versions.name!r} as the model's name. Give another with --name")
    with server.bound(args.host, args.port) as listener:
        logging.basicConfig(format="%(asctime)s %(message)s")
        (log := logging.getLogger("fuseflow.tools.serving")).setLevel(logging.INFO)
        os.environ.setdefault("FUSEFLOW_DRAFTS", "never")  # a draft would leave the real code to a later request
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # at once while loading, or once Uvicorn has drained
        versions.start()
        listener.listen()
        host, port = listener.getsockname()[:2]
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        stop = threading.Event()
        try:
            threading.Thread(target=versions.watch, args=(args.poll, stop), name="fuseflow-versions").start()
            log.info("Serving http://%s/v1/models/%s", address, quote(os.fsencode(versions.name)))
            server.serve(server.Application(versions, args.max_request_bytes, args.timeout, args.threads), listener)
        finally:
            stop.set()
