"""What Keras keeps for each graph: the counts behind names, the learning phase, and the variables to initialize."""

from __future__ import annotations

import weakref
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.composites import Composite


class GraphState:
    def __init__(self) -> None:
        self.uids: Counter[str] = Counter()
        self.name_counts: Counter[str] = Counter()
        self.learning_phase: Any = None  # a tensor, or 0 or 1 once it has been set
        self.has_inputs = False  # if not, no tensor needs to be searched for the layer that it came from
        self.session: Any = None
        self.variables: list[Any] = []
        self.restorations: dict[int, Any] = {}  # by the id of a model, that of `load_weights`, for weights made later
        self.prepared: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()  # of variables, by session


def state_of(graph: Any = None) -> GraphState:
    """It is the graph's own attribute, since it refers to the graph and must be freed with it."""
    own = vars(graph or tf.get_default_graph())
    return own.get("_keras_state") or own.setdefault("_keras_state", GraphState())


def is_symbolic(x: Any) -> bool:
    """Whether this is a tensor, a variable, or a sparse or ragged tensor."""
    return isinstance(x, Composite) or tf.is_tensor(x)


def get_graph() -> tf.Graph:
    return tf.get_default_graph()


def track_variable(v: Any) -> None:
    """Has `get_session` initialize this variable, unless something else has by then."""
    if isinstance(v, tf.Variable) and not hasattr(v, "_keras_tracked"):
        vars(v)["_keras_tracked"] = True
        state_of(v.graph).variables.append(v)


@export("keras.backend.get_uid")
def get_uid(prefix: str = "") -> int:
    """Counts the calls with this prefix in the default graph, from 1."""
    uids = state_of().uids
    uids[prefix] += 1
    return uids[prefix]


@export("keras.backend.reset_uids")
def reset_uids() -> None:
    """Starts the counts of the default graph again, those behind the names of layers too."""
    state_of().uids.clear()
    state_of().name_counts.clear()


def unique_object_name(name: str, zero_based: bool = False) -> str:
    """ "dense_1", then "dense_2"; or with `zero_based` "dense", then "dense_1"."""
    counts = state_of().name_counts
    counts[name] += 1
    number = counts[name] - zero_based
    return f"{name}_{number}" if number else name


@export("keras.backend.learning_phase")
def learning_phase() -> Any:
    """A boolean scalar to feed, which is false by default; or 0 or 1, if that has been set."""
    state = state_of()
    if state.learning_phase is None:
        with tf.init_scope(), tf.name_scope(None):
            state.learning_phase = tf.placeholder_with_default(False, (), "keras_learning_phase")
    return state.learning_phase


symbolic_learning_phase = learning_phase


@export("keras.backend.set_learning_phase")
def set_learning_phase(value: Any) -> None:
    """Fixes the phase of the layers that are called from now on: 1 for training, and 0 for inference."""
    if value not in (0, 1):
        raise ValueError(f"The learning phase must be 0 or 1, not {value!r}")
    state_of().learning_phase = value


@export("keras.backend.learning_phase_scope")
@contextmanager
def learning_phase_scope(value: Any) -> Iterator[None]:
    """`set_learning_phase`, until the context ends."""
    state = state_of()
    before = state.learning_phase
    set_learning_phase(value)
    try:
        yield
    finally:
        state.learning_phase = before


export_names("fuseflow.frontend.graph.scopes", "name_scope", "keras.backend")
