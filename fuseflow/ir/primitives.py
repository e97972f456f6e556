"""The primitives and their traits. `meaning.py` and `interpreter.py` define what each computes.

All but `check` and `host` are total: an index out of range reads zero or writes nothing, and an integer divided by
zero is zero. Whatever must raise does so in a `check` placed before. Only the sizes and `starts` of movement are
trusted, so the builder checks those. A `check` may also have the attribute `keeps`: see `Instr.kept`.

The first operand of a `load` or a `store` is a parameter of the module that nothing else uses: a variable, which other
runs may change during a host call or between two iterations of a loop.

Complex values have NumPy's meaning. `passes/complex_parts.py` spells them in real ones before any other pass runs.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    SOURCE = auto()  # reads no tensor
    ELEMENTWISE = auto()  # operands have the result's shape, or are scalars
    VIEW = auto()  # each element is one element of the operand
    LOOKUP = auto()  # like a view, but some elements are not the operand's
    CONCAT = auto()
    REDUCTION = auto()
    CONTRACTION = auto()
    UPDATE = auto()  # its first operand with a part replaced: in place, if that operand is not read later
    LIBRARY = auto()  # done by a routine of the back end, on whole buffers
    BIND = auto()
    EFFECT = auto()
    CONTROL = auto()
    FUSED = auto()

    __hash__ = object.__hash__  # an Enum's own is written in Python


@dataclass(frozen=True)
class Primitive:
    kind: Kind
    arity: int | None  # None: any number of operands
    attrs: tuple[str, ...] = ()
    dtypes: str = "biufcO"  # NumPy kinds that its operands may have
    cost: int = 0  # rough vector instructions per element
    commutes: bool = False
    compares: bool = False


def _elementwise(names: str, arity: int, dtypes: str, cost: int = 1, **traits: bool) -> dict[str, Primitive]:
    return dict.fromkeys(names.split(), Primitive(Kind.ELEMENTWISE, arity, (), dtypes, cost, **traits))


PRIMITIVES: dict[str, Primitive] = {
    "constant": Primitive(Kind.SOURCE, 0, ("value",)),
    "dims": Primitive(Kind.SOURCE, 0, ("values",)),  # integer expressions as a small tensor, in row-major order
    "iota": Primitive(Kind.SOURCE, 0),  # 0, 1, 2, ... as a vector
    "empty": Primitive(Kind.SOURCE, 0),  # contents that nobody may depend on
    **_elementwise("neg", 1, "iufc"),
    **_elementwise("abs", 1, "iuf"),
    **_elementwise("floor ceil rint", 1, "f"),
    **_elementwise("sqrt", 1, "fc", 8),
    **_elementwise("exp expm1 log log1p tanh sin cos", 1, "fc", 20),
    **_elementwise("erf erfc", 1, "f", 20),
    **_elementwise("real imag", 1, "c", 0),
    **_elementwise("complex", 2, "f", 0),  # from its real and imaginary parts
    **_elementwise("not", 1, "biu"),
    **_elementwise("add mul", 2, "iufc", commutes=True),
    **_elementwise("sub", 2, "iufc"),
    **_elementwise("maximum minimum", 2, "iuf"),  # NaN wins a maximum or minimum; a tie gives the second
    **_elementwise("div", 2, "iufc", 6),  # integers round toward zero
    **_elementwise("rem", 2, "iuf", 20),  # has the sign of the dividend
    **_elementwise("floordiv mod", 2, "iu", 8),  # as Python's // and %
    **_elementwise("pow", 2, "fc", 50),
    **_elementwise("atan2", 2, "f", 50),
    **_elementwise("and or xor", 2, "biu", commutes=True),
    **_elementwise("shl shr", 2, "iu"),  # the count is clamped to the width less one; shr keeps a sign
    **_elementwise("equal not_equal", 2, "biufcO", commutes=True, compares=True),  # no kernel compares strings
    **_elementwise("less less_equal", 2, "iuf", compares=True),
    **_elementwise("select", 3, "biufcO"),
    **_elementwise("cast", 1, "biufc"),  # of a complex value, only to a complex type
    **_elementwise("bitcast", 1, "iuf", 0),  # between types of one width
    **_elementwise("assign", 1, "biufcO", 0),  # the identity, at the point among the effects where a variable takes it
    **_elementwise("copy", 1, "biufcO", 0),  # the identity, laid out in a buffer of its own
    "reshape": Primitive(Kind.VIEW, 1),
    "transpose": Primitive(Kind.VIEW, 1, ("perm",)),
    "broadcast": Primitive(Kind.VIEW, 1),  # as in NumPy; a symbolic size may turn out to be 1
    "slice": Primitive(Kind.VIEW, 1, ("starts", "steps")),  # result[i] = x[starts + steps * i]
    "windows": Primitive(Kind.VIEW, 1, ("axes", "steps", "dilations")),  # see Builder.windows
    "pad": Primitive(Kind.LOOKUP, 2, ("starts", "steps"), cost=2),  # result[starts + steps * i] = x[i], else a scalar
    "gather": Primitive(Kind.LOOKUP, None, cost=8),  # x[indices[0], indices[1], ...]
    "concat": Primitive(Kind.CONCAT, None, ("axis",)),
    "reduce": Primitive(Kind.REDUCTION, 1, ("combine", "axes"), "biufc"),
    "cumulative": Primitive(Kind.REDUCTION, 1, ("combine", "axis"), "biufc"),
    "contract": Primitive(Kind.CONTRACTION, 2, ("batch", "depth"), "iufc"),  # [B.., M.., K..] by [B.., K.., N..]
    "update": Primitive(Kind.UPDATE, 2, ("starts", "steps")),  # x, with result[starts + steps * i] = part[i]
    "scatter": Primitive(Kind.UPDATE, None, ("combine",)),  # x, updates, *indices: the inverse of gather, in order
    # `row_routines.py` says what these compute.
    **dict.fromkeys(["argsort", "number_keys", "swapped_order"], Primitive(Kind.LIBRARY, 1, (), "i")),
    "true_positions": Primitive(Kind.LIBRARY, 1, (), "b"),
    # Winograd's convolution, which only a pass makes. `winograd.py` has the layouts.
    # `again` only keeps a gradient's apart from the forward pass's, which would take much memory to keep.
    "winograd_input": Primitive(Kind.LIBRARY, 1, ("tile", "window", "starts", "count", "again"), "f"),
    "winograd_filter": Primitive(Kind.LIBRARY, 1, ("tile",), "f"),
    "winograd_output": Primitive(Kind.LIBRARY, 3, ("tile", "starts", "count"), "f"),  # products, image, filter
    "winograd_gradient": Primitive(Kind.LIBRARY, 1, ("tile", "window", "count"), "f"),
    "winograd_taps": Primitive(Kind.LIBRARY, 3, ("tile", "starts"), "f"),  # sums, image, the outputs' gradient
    "form": Primitive(Kind.LIBRARY, 1, ("recipe",), "f"),  # of a steady parameter: see `forms.py`
    "bind": Primitive(Kind.BIND, 1, (), "i"),  # defines a symbol as the value of an int64 scalar
    "check": Primitive(Kind.EFFECT, None, ("error", "message")),  # condition, *details
    "host": Primitive(Kind.EFFECT, None, ("function",)),
    "load": Primitive(Kind.EFFECT, 1),  # what the variable holds now
    "store": Primitive(Kind.EFFECT, 2),  # variable, its new value
    "cond": Primitive(Kind.CONTROL, 1),  # regions: if true, if false
    "loop": Primitive(Kind.CONTROL, None, ("count",)),  # regions: body[, condition]; defines: counter, *sizes
    "fused": Primitive(Kind.FUSED, None),  # one closed region, computed by one loop nest
}
