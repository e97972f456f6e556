"""One version of a model, loaded and compiled."""

from __future__ import annotations

import copy
import logging
import os
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.formats import files
from fuseflow.formats.tensors import tensor_from_proto
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.unsupported import describe, reached_ops
from fuseflow.frontend.saving import meta_graph, saved_model
from fuseflow.frontend.saving.signature_defs import DEFAULT_SERVING_SIGNATURE_DEF_KEY, predict_signature_def
from fuseflow.ir.deadlines import within
from fuseflow.runtime.session import Session
from fuseflow.runtime.step_cache import StepCache
from fuseflow.tools.cli import cause_of, models, requests

# The sizes that a signature is compiled for, by axis, where it leaves them open. The first get exact code. The second
# differ from those and from each other, so that each becomes a symbol of its own. The rest seldom need more code.
WARM_SIZES = ((1, 32), (8, 64, 96, 128, 160), (2, 64), (1, 96, 64))

# Stateful ops that change nothing. A signature with any other is compiled, but not tried on made-up inputs.
_READING = {
    "Assert", "CheckNumerics", "HashTableV2", "If", "LookupTableFindV2", "LookupTableSizeV2", "MutableHashTableV2",
    "MutableHashTableOfTensorsV2", "MutableDenseHashTableV2", "VariableV2", "While",
}  # fmt: skip
_PASSING = ("Identity", "IdentityN", "NoOp")

_log = logging.getLogger(__name__)


class Signature:
    """If it can never run, it has a `problem`, and perhaps nothing else: a status code and a message."""

    def __init__(self, key: str, definition: Any, session: Session, seconds: float) -> None:
        self.key, self._session, self._milliseconds = key, session, seconds * 1000
        self.problem: tuple[int, str] | None = None
        self.inputs: dict[str, Tensor] = {}
        self._open_inputs: set[str] = set()  # those that may have another shape than they state
        try:
            self.inputs, self.outputs = self._tensors(definition.inputs), self._tensors(definition.outputs)
            self.defaults = {name: tensor_from_proto(value) for name, value in definition.defaults.items()}
            self._shapes = {name: x.shape for name, x in self.inputs.items()}
            self._ops = reached_ops(self.outputs.values(), set(self.inputs.values()))
            self._check_ops()
        except (ValueError, errors.OpError) as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        code = getattr(error, "error_code", errors.INVALID_ARGUMENT)
        self.problem = code, f'The signature "{self.key}" cannot run: {cause_of(error)}'

    def _tensors(self, infos: Mapping[str, Any]) -> dict[str, Tensor]:
        tensors = {}
        for name in sorted(infos):
            x = models.tensor_named(self._session.graph, infos[name].name) if infos[name].name else None
            if x is None or not x.dtype.is_numpy_compatible or x.dtype.is_complex:
                kind = "sparse or ragged" if x is None else f"of type {x.dtype.name}"
                raise errors.UnimplementedError(None, None, f'"{name}" is {kind}, which has no form in JSON')
            tensors[name] = x
        return tensors

    def _check_ops(self) -> None:
        if not self.outputs:
            raise ValueError("it has no outputs")
        if unsupported := describe(self._ops):
            message = f"it needs ops that fuseflow does not support: {', '.join(unsupported)}"
            raise errors.UnimplementedError(None, None, message)
        if missing := [op.name for op in self._ops if op.type == "Placeholder"]:
            raise ValueError(f"it needs placeholders that are not among its inputs: {', '.join(missing)}")
        for x in self.outputs.values():
            meta_graph.refuse_writing(x)

    def check_usable(self) -> None:
        if self.problem is not None:
            raise errors.exception_type_from_error_code(self.problem[0])(None, None, self.problem[1])

    def open_inputs(self, nodes: Container[str]) -> None:
        """TensorFlow Serving never looks at the shape that an input states, and its own examples feed [3] for [?, 1].

        An op lowers for the shapes that it is given. But a node that the import made into several ops, or a cond or a
        loop, may have been built on the stated ones, so what such a node depends on must keep to them.
        """

        def is_a_node(op: Operation) -> bool:
            return op.block is None and re.sub(r".*/function(_\d+)?/", "", op.name) in nodes

        for name, x in self.inputs.items():
            varying, involved = {x}, set[Operation]()
            for op in sorted(self._ops, key=lambda op: op.index):
                if not varying.isdisjoint(op.inputs):
                    involved |= {op, *(each.op for each in op.inputs if each is not x)}
                    varying.update(op.outputs)
            if all(op.type in _PASSING or (is_a_node(op) and "regions" not in op.attrs) for op in involved):
                self._open_inputs.add(name)
                x._shape = TensorShape(None)

    def run(self, arrays: Mapping[str, np.ndarray]) -> dict[str, Any]:
        misfits = {
            name: f'The input "{name}" has shape {list(arrays[name].shape)}, not {models.shape_text(shape.sizes)}'
            for name, shape in self._shapes.items()
            if not shape.is_compatible_with(arrays[name].shape)
        }
        for name in misfits.keys() - self._open_inputs:
            raise ValueError(misfits[name])
        fetches, feeds = list(self.outputs.values()), {x: arrays[name] for name, x in self.inputs.items()}
        try:
            return dict(zip(self.outputs, within(self._milliseconds, lambda: self._session.run(fetches, feeds))))
        except errors.InvalidArgumentError as error:
            raise ValueError(". ".join([*misfits.values(), cause_of(error)])) from None

    def _made_up(self, name: str, sizes: Sequence[int], guesses_scalar: bool) -> np.ndarray:
        dtype, stated = self.inputs[name].dtype.base_dtype, self._shapes[name].sizes
        if stated is None:
            stated = () if guesses_scalar and dtype is not dtypes.string else (None,)
        shape = [sizes[min(axis, len(sizes) - 1)] if size is None else size for axis, size in enumerate(stated)]
        return np.full(shape, b"" if dtype is dtypes.string else 0, dtype.numpy)

    def _warm_up_on(self, arrays: Mapping[str, np.ndarray]) -> Exception | None:
        """Gives the error if they cannot be compiled for. That they fail in the run says nothing against the model."""
        feeds = {x: arrays[name] for name, x in self.inputs.items()}
        try:
            steps = self._session._call(list(self.outputs.values()), list(feeds))
            is_new = isinstance(steps, StepCache) and steps.prepare(feeds.values())
        except (ValueError, errors.OpError) as error:
            return error
        if is_new and all(op.type in _READING for op in self._ops if op.definition.stateful):
            try:
                self.run(arrays)  # which loads what its host ops need, and compiles the branches that it takes
            except errors.FailedPreconditionError as error:  # a table has not been filled
                self._give_up(error)
            except (ValueError, errors.OpError):
                pass
        return None

    def warm_up(self) -> None:
        """Compiles it for any batch size. An input of no stated rank is most likely a batch if it is the only one."""
        is_ranked = [shape.sizes is not None for shape in self._shapes.values()]
        for guesses_scalar in [False] if all(is_ranked) else [any(is_ranked), not any(is_ranked)]:
            tried = ({name: self._made_up(name, sizes, guesses_scalar) for name in self.inputs} for sizes in WARM_SIZES)
            refusals = list(filter(None, map(self._warm_up_on, tried)))
            if len(refusals) < len(WARM_SIZES):
                return
        is_unsupported = all(is_ranked) and all(isinstance(error, errors.UnimplementedError) for error in refusals)
        if is_unsupported or isinstance(refusals[0], errors.FailedPreconditionError):
            self._give_up(refusals[0])
        else:
            _log.warning('"%s" will be compiled at its first request: %s', self.key, cause_of(refusals[0]))


class Servable:
    """It raises if the model cannot be read, or if its default signature, or every one, cannot run."""

    def __init__(self, path: str, tags: list[str] | None, fetches: Sequence[str], seconds: float) -> None:
        model, path = requests.open_model(path, tags)
        self.definitions = _definitions(model, fetches)
        self._session = Session(graph=model.graph)
        try:
            self._restore(model, path)
            usable = (key for key in sorted(self.definitions) if not key.startswith("__"))
            self.signatures = {key: Signature(key, self.definitions[key], self._session, seconds) for key in usable}
            self._compile(_node_names(model))
        except BaseException:
            self.close()
            raise

    def _restore(self, model: models.Model, path: str) -> None:
        if model.directory is not None:
            for asset in map(os.fsdecode, saved_model.asset_paths(model.meta, model.directory).values()):
                if not files.exists(asset):
                    raise errors.NotFoundError(None, None, f"The asset {asset} is missing")
        requests.restore(self._session, model, path)

    def _compile(self, nodes: Container[str]) -> None:
        signatures = list(self.signatures.values())
        for signature in signatures:
            if signature.problem is None:
                signature.open_inputs(nodes)
                signature.warm_up()
        problems = {signature: signature.problem for signature in signatures if signature.problem is not None}
        for signature, (_, message) in problems.items():
            if len(problems) == len(signatures) or signature.key == DEFAULT_SERVING_SIGNATURE_DEF_KEY:
                signature.check_usable()
            _log.warning("%s", message)

    def close(self) -> None:
        self._session.close()


def _definitions(model: models.Model, fetches: Sequence[str]) -> dict[str, Any]:
    """Copies of its SignatureDefs, which would keep the whole file in memory. A model without any is given one."""
    if model.signatures and not fetches:
        return {key: copy.copy(definition) for key, definition in model.meta.signature_def.items()}
    found = [models.tensor_named(model.graph, name) for name in fetches] or models.find_outputs(model.graph)
    if not found:
        raise ValueError("The model has no signature, and its outputs are not plain; name them with --fetch")
    inputs, outputs = (
        {x.name.removesuffix(":0"): x for x in side} for side in (models.missing_inputs(found, ()), found)
    )
    if not inputs:
        raise ValueError(f"No placeholder leads to {', '.join(outputs)}; name the outputs with --fetch")
    return {DEFAULT_SERVING_SIGNATURE_DEF_KEY: predict_signature_def(inputs, outputs)}


def _node_names(model: models.Model) -> set[str]:
    if model.meta is None:
        return set()
    graph_def = model.meta.graph_def
    return {
        node.name for nodes in (graph_def.node, *(f.node_def for f in graph_def.library.function)) for node in nodes
    }
