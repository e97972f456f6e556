"""`tf.GradientTape` in a graph. The graph holds the ops already, so a tape only notes which of them it saw."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from fuseflow.exports import export
from fuseflow.frontend.control.vectorizing import pfor
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import UnconnectedGradients, gradient_target, gradients, zero_gradient
from fuseflow.frontend.graph.scopes import get_default_graph, name_scope
from fuseflow.frontend.graph.tensor import Operand, Operation, Tensor
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.variables.variable import Variable, variable_of


@export("GradientTape")
class GradientTape:
    """Differentiates through the ops that are made while it is open, and that depend on what it watches.

    It watches the trainable variables that those ops read. Unless it is `persistent`, it gives one answer only.
    """

    def __init__(self, persistent: bool = False, watch_accessed_variables: bool = True) -> None:
        self._persistent, self._watches_variables = persistent, watch_accessed_variables
        self._graph = get_default_graph()
        self._recording = self._is_usable = False
        self._forget()

    def _forget(self) -> None:
        self._seen = self._graph.version  # the ops up to this one have been dealt with
        self._watched: set[Tensor] = set()
        self._recorded: set[Operation] = set()
        self._variables: dict[Tensor, Variable] = {}

    def __enter__(self) -> Self:
        if self._recording:
            raise ValueError("This GradientTape is already recording")
        if not self._is_usable:
            self._graph, self._is_usable = get_default_graph(), True
            self._forget()
        self._set_recording(True)
        return self

    def __exit__(self, *exception: object) -> None:
        self._set_recording(False)

    def _set_recording(self, recording: bool) -> None:
        self._catch_up()
        self._recording = recording

    def _catch_up(self) -> None:
        """Records the ops made since the last call, each of which met the tape in the state that it has now."""
        count, self._seen = self._graph.version - self._seen, self._graph.version
        latest = list(itertools.islice(reversed(self._graph._ops.values()), count if self._recording else 0))
        with self._graph.as_default():
            for op in reversed(latest):
                if op.outputs and variable_of(op.outputs[0]) is not None:
                    continue  # making a variable is no use of it
                for variable in map(variable_of, op.inputs) if self._watches_variables else ():
                    if variable is not None and variable.trainable and op is not variable.initializer:
                        self._watch_variable(variable)
                if any(map(self._follows, op.inputs)):
                    self._recorded.add(op)

    def _follows(self, x: Tensor) -> bool:
        return x in self._watched or x.op in self._recorded

    def _watch_variable(self, variable: Variable) -> None:
        target = gradient_target(variable)
        self._variables.setdefault(target, variable)
        self._watched.add(target)
        self._recorded.add(variable._snapshot.op)  # all uses of a reference variable share this one read

    def watch(self, tensor: Any) -> None:
        """From now on, records the ops that use these tensors or variables."""
        self._catch_up()
        for x in nest.flatten(tensor):
            if isinstance(x, Variable):
                self._watch_variable(x)
            elif isinstance(x, Tensor):
                self._watched.add(x)
            else:
                raise ValueError(f"A GradientTape can watch tensors and variables, not {x!r}")

    def watched_variables(self) -> tuple[Variable, ...]:
        """The variables that it watches, oldest first."""
        self._catch_up()
        return tuple(sorted(self._variables.values(), key=lambda variable: variable.op.index))

    @contextmanager
    def stop_recording(self) -> Iterator[None]:
        """No gradient flows through the ops that are made in this context."""
        if not self._recording:
            raise RuntimeError("stop_recording needs a GradientTape that is recording")
        self._set_recording(False)
        try:
            yield
        finally:
            self._set_recording(True)

    def reset(self) -> None:
        """Forgets all that it has recorded and watched."""
        if not self._recording:
            raise ValueError("reset needs a GradientTape that is recording")
        self._forget()

    def _use(self) -> None:
        if not self._is_usable:
            raise RuntimeError("A GradientTape gives gradients after it has recorded, and only once unless persistent")
        self._set_recording(self._recording and self._persistent)
        self._is_usable = self._persistent

    def gradient(
        self,
        target: Any,
        sources: Any,
        output_gradients: Any = None,
        unconnected_gradients: Any = UnconnectedGradients.NONE,
    ) -> Any:
        """The derivative of the sum of `target`, weighted by `output_gradients`, by each of a structure of sources."""
        self._use()
        seeds = None if output_gradients is None else nest.flatten(output_gradients)
        return self._differentiate(nest.flatten(target), sources, seeds, unconnected_gradients)

    def _differentiate(self, targets: list[Any], sources: Any, seeds: Any, unconnected: Any) -> Any:
        flat = nest.flatten(sources)
        if strangers := [x for x in flat if not isinstance(x, Operand)]:
            raise TypeError(f"A GradientTape differentiates by tensors and variables, not {strangers[0]!r}")
        ys = [gradient_target(y) for y in targets]
        xs = [gradient_target(x) for x in flat]
        known = [x for x in xs if self._follows(x) or x in ys]
        used = [*ys, *(x for op in self._recorded for x in op.inputs)]
        stops = [x for x in used if x.op not in self._recorded]
        found = dict(zip(known, gradients(ys, known, seeds, stop_gradients=stops)))
        fills = UnconnectedGradients(unconnected) is UnconnectedGradients.ZERO
        grads = [zero_gradient(x) if fills and found.get(x) is None else found.get(x) for x in xs]
        return nest.pack_sequence_as(sources, grads)

    def jacobian(
        self,
        target: Any,
        sources: Any,
        unconnected_gradients: Any = UnconnectedGradients.NONE,
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        """The derivatives of each element of `target`, in shape `target.shape + source.shape`. The rest are hints."""
        self._use()
        with name_scope("jacobian"):
            y = gradient_target(target)
            sizes, size = arrays.shape(y), arrays.size(y)

            def row(i: Tensor) -> Any:
                seed = arrays.reshape(arrays.one_hot(i, size, dtype=y.dtype.base_dtype), sizes)
                return self._differentiate([y], nest.flatten(sources), [seed], unconnected_gradients)

            def shaped(rows: Tensor, x: Any) -> Tensor:
                result = arrays.reshape(rows, arrays.concat([sizes, arrays.shape(x)], 0))
                result.set_shape(y.shape.concatenate(x.shape))
                return result

            pairs = zip(pfor(row, size), nest.flatten(sources))
            return nest.pack_sequence_as(sources, [None if rows is None else shaped(rows, x) for rows, x in pairs])

    def batch_jacobian(
        self,
        target: Any,
        source: Any,
        unconnected_gradients: Any = UnconnectedGradients.NONE,
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Tensor | None:
        """The Jacobian of each row of `target` by the same row of `source`, if the rows are independent."""
        ranks = (target.shape.rank, source.shape.rank)
        if 0 in ranks or 1 in ranks or not target.shape[:1].is_compatible_with(source.shape[:1]):
            raise ValueError(
                f"batch_jacobian needs ranks of 2 or more and one batch size, not {target.shape} and {source.shape}"
            )
        self._use()
        with name_scope("batch_jacobian"):
            y = gradient_target(target)
            sizes = arrays.shape(y)
            size = arrays.size(y[:1])

            def column(i: Tensor) -> Any:
                seed = arrays.reshape(arrays.one_hot(i, size, dtype=y.dtype.base_dtype), arrays.shape(y[:1]))
                grad = self._differentiate([y], source, [arrays.broadcast_to(seed, sizes)], unconnected_gradients)
                return None if grad is None else arrays.reshape(convert_to_tensor(grad), [sizes[0], -1])

            if (columns := pfor(column, size)) is None:
                return None
            whole = arrays.concat([sizes, arrays.shape(source)[1:]], 0)
            result = arrays.reshape(arrays.transpose(columns, [1, 0, 2]), whole)
            result.set_shape(y.shape.concatenate(source.shape[1:]))
            return result
