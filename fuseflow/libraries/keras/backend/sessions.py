"""The session in which Keras runs things, and the reading and writing of values in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.scopes import graph_of
from fuseflow.libraries.keras.backend.graph_state import GraphState, is_symbolic, state_of
from fuseflow.libraries.objects.stored_values import setter_of

RUN_ARGUMENTS = {"feed_dict", "fetches", "options", "run_metadata"}  # what a function adds to each run

_is_manual = False


@export("keras.backend.manual_variable_initialization")
def manual_variable_initialization(value: bool) -> None:
    """Says whether the program initializes Keras's variables itself."""
    global _is_manual
    _is_manual = value


@export("keras.backend.get_session")
def get_session(op_input_list: Iterable[Any] = ()) -> Any:
    """The default session, or else Keras's own for the graph. Keras's variables have values in it."""
    return session_for(graph_of(op_input_list))


def _unprepared_session(graph: tf.Graph) -> Any:
    if (session := tf.get_default_session()) is not None:
        return session
    if (state := state_of(graph)).session is None:
        state.session = tf.Session(graph=graph)
    return state.session


def session_for(graph: tf.Graph) -> Any:
    session = _unprepared_session(graph)
    state = state_of(session.graph)
    if not _is_manual and state.prepared.get(session, 0) < len(state.variables):
        _prepare(session, state)
    return session


def _prepare(session: Any, state: GraphState) -> None:
    """Initializes the variables that have no value yet, and restores those that a checkpoint was waiting for."""
    count = len(state.variables)
    new = state.variables[state.prepared.get(session, 0) : count]
    with session.graph.as_default(), tf.init_scope(), tf.name_scope(None):
        if session.graph.finalized:  # a monitored session's, which has initialized or restored them
            state.prepared[session] = count
            return
        missing = set(session.run(tf.report_uninitialized_variables(new)))
        if initializers := [variable.initializer for variable in new if variable.op.name.encode() in missing]:
            session.run(initializers)
        state.prepared[session] = count
        for restoration in state.restorations.values():
            restoration.run_new_restore_ops(session)


@export("keras.backend.set_session")
def set_session(session: Any) -> None:
    """Makes this the session that Keras uses for its graph, where there is no default session."""
    state_of(session and session.graph).session = session


@export("keras.backend.clear_session")
def clear_session() -> None:
    """Starts again with an empty default graph, and no session."""
    state_of().session = None
    tf.reset_default_graph()


@export("keras.backend.get_value")
def get_value(x: Any) -> Any:
    """The value of a variable, or of a tensor that needs no feeds. Anything else is given back."""
    return session_for(x.graph).run(x) if is_symbolic(x) else x


@export("keras.backend.batch_get_value")
def batch_get_value(tensors: Sequence[Any]) -> list[Any]:
    """The values of several variables, from one run."""
    return get_session(tensors).run(list(tensors)) if len(tensors) else []


@export("keras.backend.set_value")
def set_value(x: Any, value: Any) -> None:
    """Gives a variable a value."""
    batch_set_value([(x, value)])


@export("keras.backend.batch_set_value")
def batch_set_value(tuples: Iterable[tuple[Any, Any]]) -> None:
    """Gives each variable its value, in one run."""
    _set_values(tuples, session_for)


def load_values(tuples: Iterable[tuple[Any, Any]]) -> None:
    """`batch_set_value`, without first drawing the initial values that these replace."""

    def session(graph: tf.Graph) -> Any:  # a checkpoint that is waiting came first, and must not be restored last
        return session_for(graph) if state_of(graph).restorations else _unprepared_session(graph)

    if graph := _set_values(tuples, session):
        session_for(graph)


def _set_values(tuples: Iterable[tuple[Any, Any]], session_of: Callable[[tf.Graph], Any]) -> tf.Graph | None:
    """Gives the graph of the variables, if there are any."""
    setters = [(setter_of(x), np.asarray(value, x.dtype.base_dtype.as_numpy_dtype)) for x, value in tuples]
    if not (ops := [setter.op for setter, _ in setters]):
        return None
    session_of(graph := graph_of(ops)).run(ops, {setter.feeds[0]: value for setter, value in setters})
    return graph


@export("keras.backend.eval")
def eval(x: Any) -> Any:
    """The value of a variable or a tensor. That of a sparse one is a dense array."""
    return get_value(tf.sparse_tensor_to_dense(x) if isinstance(x, tf.SparseTensor) else x)


class Function:
    """Runs outputs and then updates, given values for the inputs.

    `fetches` and `feed_dict` add to each run, and `fetch_callbacks` has what to call with a fetch's value.
    """

    def __init__(self, inputs: Any, outputs: Any, updates: Any = None, name: Any = None, **session_kwargs: Any) -> None:
        if not isinstance(updates, list | tuple | None):
            raise TypeError(f"The `updates` of a Keras function must be a list or a tuple, not {updates!r}")
        if unknown := session_kwargs.keys() - RUN_ARGUMENTS:
            raise ValueError(f"Invalid argument {min(unknown)!r} for a Keras function, or for its Session.run")
        self.name, self.inputs, self._structure = name, tf.nest.flatten(inputs), outputs
        self.outputs = [x for x in tf.nest.flatten(outputs) if x is not None]
        self._graph = graph_of([*self.inputs, *self.outputs, *(updates or ())])
        self._is_flat = (
            type(outputs) is list and len(outputs) == len(self.outputs) and not any(map(tf.nest.is_nested, outputs))
        )
        self.updates_op = None
        if updates:
            with self._graph.as_default(), tf.control_dependencies(self.outputs[:1]):
                self.updates_op = tf.group([tf.assign(*x) if isinstance(x, tuple) else x for x in updates])
        self.feed_dict, fetches = session_kwargs.get("feed_dict") or {}, session_kwargs.get("fetches", [])
        self.fetches = list(fetches) if isinstance(fetches, list) else [fetches]
        self.run_options, self.run_metadata = session_kwargs.get("options"), session_kwargs.get("run_metadata")
        self.fetch_callbacks: dict[Any, Any] = {}
        self._targets = self.outputs + ([self.updates_op] if updates else [])

    def __call__(self, inputs: Any) -> Any:
        values = inputs if self._are_leaves(inputs) else tf.nest.flatten(inputs)
        results = self.run(values)
        if self._is_flat:
            return results
        found = iter(results)
        return tf.nest.map_structure(lambda x: x if x is None else next(found), self._structure)

    def _are_leaves(self, inputs: Any) -> bool:
        """One value for each input may be a list of numbers, which must not be taken apart."""
        return (
            isinstance(inputs, list | tuple)
            and len(inputs) == len(self.inputs)
            and not any(isinstance(x, dict) for x in inputs)
        )

    def run(self, values: Sequence[Any]) -> list[Any]:
        """The flat outputs for flat inputs. Inputs that are None or left off the end are not fed."""
        session, feeds = session_for(self._graph), dict(zip(self.inputs, values))
        if not all(type(value) in (np.ndarray, bool) for value in values):
            feeds = _as_feeds(session, feeds)
        if self.feed_dict:
            feeds |= self.feed_dict
        results = session.run(self._targets + self.fetches, feeds, self.run_options, self.run_metadata)
        for fetch, value in zip(self.fetches, results[len(self._targets) :]):
            if fetch in self.fetch_callbacks:
                self.fetch_callbacks[fetch](value)
        return results[: len(self.outputs)]


def _as_feeds(session: Any, given: dict[Any, Any]) -> dict[Any, Any]:
    """Tensors are evaluated together, so that those of one iterator are of one element."""
    feeds = {key: value for key, value in given.items() if value is not None and key is not value}
    if tensors := {id(key): value for key, value in feeds.items() if is_symbolic(value)}:
        computed = session.run(tensors)
        feeds = {key: computed.get(id(key), value) for key, value in feeds.items()}
    for key, value in feeds.items():
        if hasattr(value, "tocoo"):  # a matrix of SciPy's
            feeds[key] = sparse_value(value) if isinstance(key, tf.SparseTensor) else value.toarray()
    return feeds


def sparse_value(matrix: Any) -> Any:
    """A SciPy matrix as a SparseTensorValue."""
    entries = matrix.tocoo()
    indices = np.stack([entries.row, entries.col], 1).astype(np.int64)
    return tf.SparseTensorValue(indices, entries.data, np.array(entries.shape, np.int64))


@export("keras.backend.function")
def function(inputs: Any, outputs: Any, updates: Any = None, name: str | None = None, **kwargs: Any) -> Function:
    """A function from values of `inputs` to those of `outputs`. An update is an op, or a variable and its new value."""
    return Function(inputs, outputs, updates, name, **kwargs)
