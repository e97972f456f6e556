"""The activations, initializers and regularizers that a layer may be given by name, as in `activation="relu"`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from fuseflow.frontend.ops import maths
from fuseflow.frontend.ops.nn import activations
from fuseflow.frontend.ops.nn.softmax import softmax
from fuseflow.frontend.variables import initializers

NAMED_PENALTY = 0.01  # the weight of the regularizers "l1" and "l2"

_ACTIVATIONS = {
    **{name: getattr(activations, name) for name in ("elu", "relu", "selu", "softplus", "softsign")},
    "exponential": maths.exp,
    "hard_sigmoid": lambda x: maths.clip_by_value(0.2 * x + 0.5, 0.0, 1.0),
    "linear": lambda x: x,
    "sigmoid": maths.sigmoid,
    "softmax": softmax,
    "tanh": maths.tanh,
}
_INITIALIZERS = {
    "glorot_normal": initializers.GlorotNormal(),
    "glorot_uniform": initializers.GlorotUniform(),
    "he_normal": initializers.he_normal(),
    "he_uniform": initializers.he_uniform(),
    "identity": initializers.Identity(),
    "lecun_normal": initializers.lecun_normal(),
    "lecun_uniform": initializers.lecun_uniform(),
    "orthogonal": initializers.Orthogonal(),
    "truncated_normal": initializers.TruncatedNormal(stddev=0.05),
    **dict.fromkeys(("one", "ones"), initializers.Ones()),
    **dict.fromkeys(("zero", "zeros"), initializers.Zeros()),
    **dict.fromkeys(("normal", "random_normal"), initializers.RandomNormal(stddev=0.05)),
    **dict.fromkeys(("uniform", "random_uniform"), initializers.RandomUniform(-0.05, 0.05)),
}
_REGULARIZERS = {
    "l1": lambda x: NAMED_PENALTY * maths.reduce_sum(abs(x)),
    "l2": lambda x: NAMED_PENALTY * maths.reduce_sum(maths.square(x)),
    "l1_l2": lambda x: NAMED_PENALTY * maths.reduce_sum(abs(x) + maths.square(x)),
}


def _finder(kind: str, table: Mapping[str, Any]) -> Callable[[Any], Any]:
    def find(given: Any) -> Any:
        if given is None or callable(given):
            return given
        if not isinstance(given, str):
            raise TypeError(f"A layer's {kind} must be a function or a name, not {given!r}")
        if given not in table:
            raise ValueError(f"Unknown {kind} {given!r}. The names are: {', '.join(sorted(table))}")
        return table[given]

    return find


activation = _finder("activation", _ACTIVATIONS)
initializer = _finder("initializer", _INITIALIZERS)
regularizer = _finder("regularizer", _REGULARIZERS)
