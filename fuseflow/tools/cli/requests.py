"""What `--feed` and `--fetch` ask of a model."""

from __future__ import annotations

import argparse
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.formats import files
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.saving import meta_graph, saved_model
from fuseflow.frontend.saving.signature_defs import DEFAULT_SERVING_SIGNATURE_DEF_KEY
from fuseflow.runtime.session import Session
from fuseflow.tools.cli import models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--feed",
        action="append",
        default=[],
        metavar="[NAME=]VALUE",
        help="a .npy file; a .npz file of arrays by name; JSON, such as 0.5 or [1,2]; or, for a string, any file. "
        "NAME may be left out if the model has one input",
    )
    parser.add_argument("--fetch", action="append", default=[], metavar="NAME", help="a tensor to compute")
    parser.add_argument(
        "--signature", metavar="KEY", help=f"by default the only one, or {DEFAULT_SERVING_SIGNATURE_DEF_KEY}"
    )
    add_tags(parser)


def add_tags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tags", metavar="TAG,...", type=lambda text: text.split(","), help="those of a SavedModel's graph"
    )


def open_model(name: str, tags: list[str] | None) -> tuple[models.Model, str]:
    """The model, and the path of its graph."""
    if (path := models.graph_file(name)) is None:
        raise ValueError(f"{name} is a checkpoint without a .meta file, so it has variables but no graph")
    if models.is_hdf5(path):
        from fuseflow.tools.cli import keras_files  # which loads Keras and h5py

        if tags is not None:
            raise ValueError(f"--tags is for a SavedModel, which {path} is not")
        return keras_files.open_model(path), path
    return models.import_model(models.read_graphs(path), path, tags), path


class Request:
    def __init__(self, model: models.Model, args: argparse.Namespace, takes_targets: bool = False) -> None:
        """With `takes_targets`, a --fetch may name an op that has no output."""
        self.model = model
        self.inputs, outputs = _signature(model, args.signature, is_needed=not args.fetch)
        runnable = {op.name: op for op in model.graph.get_operations() if takes_targets and not op.outputs}
        targets = {name: runnable[name] for name in args.fetch if name in runnable and name not in outputs}
        self.targets = list(targets.values())
        self.fetches = {name: self._find(name, outputs) for name in args.fetch if name not in targets}
        if not args.fetch:
            self.fetches = outputs or {x.name.removesuffix(":0"): x for x in models.find_outputs(model.graph)}
        if not self.fetches and not targets:
            raise ValueError("The model's outputs are not plain; name them with --fetch")
        self.feeds = self.values_of(args.feed)

    def values_of(self, texts: Iterable[str]) -> dict[Tensor, np.ndarray]:
        """Each text is as for --feed."""
        pairs = ((self.input_named(name), value) for text in texts for name, value in _named_values(text))
        return {x: _array(value, x) for x, value in pairs}

    def _find(self, name: str, aliases: Mapping[str, Tensor]) -> Tensor:
        return aliases[name] if name in aliases else models.tensor_named(self.model.graph, name)

    def input_named(self, name: str) -> Tensor:
        """With an empty name, the only one."""
        if name:
            return self._find(name, self.inputs)
        needed = models.missing_inputs(self.fetches.values(), ())
        return _only_input(list(self.inputs.values()) or needed or models.find_inputs(self.model.graph))

    @property
    def missing(self) -> list[Tensor]:
        return models.missing_inputs(self.fetches.values(), self.feeds)


def _signature(model: models.Model, key: str | None, is_needed: bool) -> list[dict[str, Tensor]]:
    """The inputs and the outputs of the chosen signature, or none if there is none."""
    choices = model.signatures
    default = next(iter(choices)) if len(choices) == 1 else DEFAULT_SERVING_SIGNATURE_DEF_KEY
    if (key or default) not in choices:
        if key or (choices and is_needed):
            raise ValueError(
                f"Choose with --signature among the model's signatures: {', '.join(choices) or 'it has none'}"
            )
        return [{}, {}]
    sides = choices[key or default].inputs, choices[key or default].outputs
    return [{name: models.tensor_named(model.graph, side[name].name) for name in sorted(side)} for side in sides]


def _only_input(inputs: list[Tensor]) -> Tensor:
    if len(inputs) != 1:
        raise ValueError(
            f"Say which input to feed, as NAME=VALUE. There are: {', '.join(x.op.name for x in inputs) or 'none'}"
        )
    return inputs[0]


def restore(session: Session, model: models.Model, path: str) -> bool:
    """Gives the variables their values, if the model has those."""
    if model.start is not None:
        model.start(session)
    elif model.directory is not None:
        saved_model.start(session, model.meta, model.saver, model.graph.as_graph_element, model.directory)
    elif model.saver is not None:
        model.saver.restore(session, path.removesuffix(".meta"))
    return any(source is not None for source in (model.start, model.directory, model.saver))


def prepare(session: Session, request: Request, path: str) -> None:
    """Restores the variables, and refuses a model that lacks their values or whose step would write files."""
    variables = [op.name for op in request.model.graph.get_operations() if op.type == "VariableV2"]
    if not restore(session, request.model, path) and variables:
        problem = f"{path} has variables, such as {variables[0]}, but not their values"
        raise ValueError(f"{problem}. Give a checkpoint or a frozen graph")
    for x in request.fetches.values():
        meta_graph.refuse_writing(x)


def _load(path: str) -> Any:
    with files.reading(path) as file:
        if not (start := file.read(256)).startswith((b"\x93NUMPY", b"PK")):
            raise ValueError(f"{path} is {files.impostor(start) or 'not a .npy or .npz file'}")
        file.seek(0)
        try:
            loaded = np.load(file)
            return loaded if isinstance(loaded, np.ndarray) else dict(loaded)
        except (EOFError, ValueError, zipfile.BadZipFile) as error:
            raise ValueError(f"Cannot read {path}: {error}") from None


def split_feed(text: str) -> tuple[str, str]:
    """The name in one --feed, which may be empty, and the value or its file."""
    name, value = ("", text) if "=" not in text or files.exists(text) else text.split("=", 1)
    return name, value


def _named_values(text: str) -> Iterator[tuple[str, Any]]:
    """The names and values of one --feed. A value is an array, or else the text that stands for it."""
    name, value = split_feed(text)
    loaded = _load(value) if value.lower().endswith((".npy", ".npz")) else value
    if not isinstance(loaded, dict):
        yield name, loaded
    elif not name:
        yield from loaded.items()
    elif name in loaded or len(loaded) == 1:
        yield name, loaded[name] if name in loaded else next(iter(loaded.values()))
    else:
        raise ValueError(f"{value} has no array {name}, but {', '.join(loaded)}")


def _array(value: Any, x: Tensor) -> np.ndarray:
    dtype = x.dtype.base_dtype
    if not dtype.is_numpy_compatible:
        raise ValueError(f"{x.name} has a type that cannot be fed")
    if isinstance(value, str) and dtype is dtypes.string and files.isfile(value):
        data = files.read_bytes(value)
        return np.array([data] if x.shape.rank == 1 else data, object)
    if isinstance(value, str):
        try:
            value = np.array(json.loads(value.removeprefix("\ufeff")))
        except ValueError:
            raise ValueError(f"The value {value!r} for {x.name} is neither a .npy file nor an array in JSON") from None
    kinds = "SU" if dtype is dtypes.string else "b" if dtype.is_bool else "biuf" if dtype.is_floating else "biu"
    if value.size and value.dtype.kind not in ("biufc" if dtype.is_complex else kinds):
        raise ValueError(f"{x.name} has type {dtype.name}, but the value for it has type {value.dtype.name}")
    if dtype.is_integer and not np.array_equal(value.astype(dtype.numpy), value):
        raise ValueError(f"{x.name} has type {dtype.name}, which cannot hold the value for it")
    return value
