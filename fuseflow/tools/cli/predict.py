"""Run a model on arrays from files.

MODEL is a frozen GraphDef, a SavedModel, a checkpoint with its .meta file, or a Keras model in HDF5. A NAME is that of
a tensor or an op, or one that the signature gives: for Keras, that of an input or output layer. Without --fetch, the
outputs are those of the signature, or else the graph's last tensors.

    fuseflow predict model.pb --feed x=x.npy --feed keep_prob=1 --fetch y -o out.npz
"""

from __future__ import annotations

import argparse
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from fuseflow.formats import files
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.runtime.session import Session
from fuseflow.tools.cli import requests, streams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file, a directory, or the prefix of a checkpoint")
    requests.add_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="a .npz file, or .npy for one tensor; by default, print")


def run(args: argparse.Namespace) -> None:
    for _, value in map(requests.split_feed, args.feed):
        streams.refuse_replacing(value, args.output)
    model, path = requests.open_model(args.model, args.tags)
    request = requests.Request(model, args)
    fetches = request.fetches
    _check_output(args.output, fetches)
    if missing := request.missing:
        wanted = " ".join(f"--feed {x.op.name}=..." for x in missing)
        raise ValueError(f"To compute {', '.join(fetches)} the model needs {wanted}")

    with Session(graph=model.graph) as session:
        requests.prepare(session, request, path)
        _write(session.run(fetches, request.feeds), args.output)


def _check_output(path: str | None, fetches: Mapping[str, Tensor]) -> None:
    if path is not None and not path.lower().endswith((".npy", ".npz")):
        raise ValueError(f"The output must be a .npz or a .npy file, not {path}")
    if path is not None and path.lower().endswith(".npy") and len(fetches) > 1:
        raise ValueError(f"A .npy file holds one array, but there are {len(fetches)}: {', '.join(fetches)}. Use .npz")


def _storable(name: str, x: np.ndarray) -> np.ndarray:
    """Strings get a fixed width, so that reading them back needs no pickle. NumPy fills that width with zero bytes."""
    if x.dtype != object:
        return x
    if any(string.endswith(b"\0") for string in x.flat):
        raise ValueError(
            f"A string of {name} ends in a zero byte, which NumPy's files would lose. Leave out -o to print it"
        )
    return x.astype(bytes)


def _write(results: Mapping[str, Any], path: str | None) -> None:
    arrays = {name: np.asarray(value, object if isinstance(value, bytes) else None) for name, value in results.items()}
    if path is not None:
        arrays = {name: _storable(name, x) for name, x in arrays.items()}
        with files.replacing(path) as file:
            if path.lower().endswith(".npy"):
                np.save(file, next(iter(arrays.values())))
            else:
                _write_archive(file, arrays)
    for name, x in arrays.items():
        print(
            f"{name}: {'string' if x.dtype.kind in 'SO' else x.dtype} {list(x.shape)}", *([] if path else [x]), sep="\n"
        )


def _write_archive(file: Any, arrays: Mapping[str, np.ndarray]) -> None:
    """As `np.savez`, which cannot take the names of its own parameters."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, x in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, x)
