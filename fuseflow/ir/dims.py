"""Integer expressions over symbols, in one normal form. Sizes and loop indices are both written in them.

A `Dim` is a plain int or an `Expr`: a polynomial whose factors are symbols, floor quotients, remainders,
minima and maxima. `==` compares normal forms, so False means "not known to be equal". Symbols carry their
range, which is how `(128*i + j) // 128` becomes `i` as it is built. Divisors are positive.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

Dim: TypeAlias = "int | Expr"
Shape: TypeAlias = "tuple[Dim, ...]"
Monomial: TypeAlias = "tuple[Atom, ...]"

_serials = itertools.count()


class Atom:
    """A factor that the polynomial algebra cannot look into. Its value lies in [low, high]."""

    __slots__ = ("key", "low", "high", "symbols", "_hash")
    key: tuple[Any, ...]
    low: float
    high: float
    symbols: frozenset[Symbol]
    _hash: int

    def __hash__(self) -> int:
        return self._hash

    @property
    def dim(self) -> Expr:
        return Expr({(self,): 1})


class Symbol(Atom):
    """An unknown integer with `low <= it < limit`. Two symbols are the same only if they are one object.

    `seen` is a value that it has had, or 0. It guides heuristics, and promises nothing.
    """

    __slots__ = ("name", "limit", "seen")

    def __init__(self, name: str = "s", low: float = 0, limit: Dim | None = None, seen: int = 0) -> None:
        self.name, self.low, self.limit, self.seen = name, low, limit, seen
        self.high = math.inf if limit is None else max(low, bounds(limit)[1] - 1)
        self.key = (0, next(_serials))
        self._hash = hash(self.key)
        self.symbols = frozenset([self])

    def __repr__(self) -> str:
        return f"{self.name}{self.key[1]}"


class Compound(Atom):
    """`left // right`, `left % right`, `min(left, right)` or `max(left, right)`."""

    __slots__ = ("op", "left", "right")

    def __init__(self, op: str, left: Dim, right: Dim) -> None:
        self.op, self.left, self.right = op, left, right
        self.key = (1, op, _key(left), _key(right))
        self._hash = hash(self.key)
        self.symbols = symbols_of(left) | symbols_of(right)
        (a, b), (c, d) = bounds(left), bounds(right)
        if op == "%":
            self.low, self.high = 0, max(0, min(d - 1, b if a >= 0 else math.inf))
        elif op == "//":
            c, d = max(c, 1), max(d, 1)
            self.low, self.high = _floor_ratio(a, d if a >= 0 else c), _floor_ratio(b, c if b >= 0 else d)
        else:
            pick = min if op == "min" else max
            self.low, self.high = pick(a, c), pick(b, d)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Compound) and self.key == other.key

    __hash__ = Atom.__hash__


class Expr:
    """A polynomial that is not a constant: `terms` maps each monomial to its coefficient."""

    __slots__ = ("terms", "_hash", "_symbols", "_bounds")

    def __init__(self, terms: dict[Monomial, int]) -> None:
        self.terms = terms
        self._hash: int | None = None
        self._symbols: frozenset[Symbol] | None = None
        self._bounds: tuple[float, float] | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Expr) and self.terms == other.terms)

    def __add__(self, other: Dim) -> Dim:
        if not isinstance(other, Expr) and not hasattr(other, "__index__"):
            return NotImplemented
        if other == 0:
            return self
        terms = dict(self.terms)
        for monomial, coefficient in terms_of(other).items():
            terms[monomial] = terms.get(monomial, 0) + coefficient
        return from_terms(terms)

    def __mul__(self, other: Dim) -> Dim:
        if not isinstance(other, Expr) and not hasattr(other, "__index__"):
            return NotImplemented
        if not isinstance(other, Expr):
            scale = int(other)
            return self if scale == 1 else Expr({m: c * scale for m, c in self.terms.items()}) if scale else 0
        terms: dict[Monomial, int] = {}
        for (m, a), (n, b) in itertools.product(self.terms.items(), other.terms.items()):
            monomial = tuple(sorted(m + n, key=_atom_key)) if m and n else m or n
            terms[monomial] = terms.get(monomial, 0) + a * b
        return from_terms(terms)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Dim:
        return self * -1

    def __sub__(self, other: Dim) -> Dim:
        return self + -other

    def __rsub__(self, other: Dim) -> Dim:
        return -self + other

    def __floordiv__(self, other: Dim) -> Dim:
        return _divide(self, other)[0]

    def __rfloordiv__(self, other: Dim) -> Dim:
        return _divide(other, self)[0]

    def __mod__(self, other: Dim) -> Dim:
        return _divide(self, other)[1]

    def __rmod__(self, other: Dim) -> Dim:
        return _divide(other, self)[1]

    def __bool__(self) -> bool:
        raise TypeError(f"the truth of the size {self} is not known until the step runs")

    def __repr__(self) -> str:
        return format_dim(self)


_atom_key = operator.attrgetter("key")


def _floor_ratio(a: float, b: float) -> float:
    if math.isinf(a):
        return a
    return (0 if a >= 0 else -1) if math.isinf(b) else a // b


def _key(dim: Dim) -> tuple[Any, ...]:
    return tuple(sorted((tuple(atom.key for atom in monomial), c) for monomial, c in terms_of(dim).items()))


def terms_of(dim: Dim) -> dict[Monomial, int]:
    return dim.terms if isinstance(dim, Expr) else {(): int(dim)}


def sorted_terms(dim: Dim) -> list[tuple[Monomial, int]]:
    """The terms in a fixed order, the constant last."""
    return sorted(terms_of(dim).items(), key=lambda term: (not term[0], [atom.key for atom in term[0]]))


def from_terms(terms: Mapping[Monomial, int]) -> Dim:
    kept = {monomial: c for monomial, c in terms.items() if c}
    return Expr(kept) if any(kept) else kept.get((), 0)


def symbols_of(dim: Dim) -> frozenset[Symbol]:
    if not isinstance(dim, Expr):
        return frozenset()
    if dim._symbols is None:
        dim._symbols = frozenset().union(*(atom.symbols for monomial in dim.terms for atom in monomial))
    return dim._symbols


def terms_with(dim: Dim, symbols: Iterable[Symbol]) -> Dim:
    """The sum of the terms that depend on any of `symbols`."""
    wanted = frozenset(symbols)
    return from_terms({m: c for m, c in terms_of(dim).items() if any(atom.symbols & wanted for atom in m)})


def as_atom(dim: Dim) -> Atom | None:
    """The atom that `dim` is, if it is nothing more."""
    if isinstance(dim, Expr) and len(dim.terms) == 1:
        ((monomial, coefficient),) = dim.terms.items()
        if coefficient == 1 and len(monomial) == 1:
            return monomial[0]
    return None


def compounds_of(dim: Dim) -> Iterator[Compound]:
    """Every quotient, remainder, minimum and maximum in `dim`, nested ones too."""
    for monomial in terms_of(dim):
        for atom in monomial:
            if isinstance(atom, Compound):
                yield atom
                yield from compounds_of(atom.left)
                yield from compounds_of(atom.right)


def bounds(dim: Dim) -> tuple[float, float]:
    """Numbers that `dim` lies between, inclusive; they may be infinite."""
    if not isinstance(dim, Expr):
        return dim, dim
    if dim._bounds is None:
        low: float = 0
        high: float = 0
        for monomial, coefficient in dim.terms.items():
            ends: list[float] = [coefficient]
            for atom in monomial:
                ends = [a * b if a and b else 0 for a in (min(ends), max(ends)) for b in (atom.low, atom.high)]
            low, high = low + min(ends), high + max(ends)
        dim._bounds = low, high
    return dim._bounds


def linear_in(dim: Dim, atom: Atom) -> tuple[Dim, Dim] | None:
    """(slope, rest) with `dim == slope * atom + rest`, or None if the atom appears in any other way."""
    slope: dict[Monomial, int] = {}
    rest: dict[Monomial, int] = {}
    for monomial, coefficient in terms_of(dim).items():
        others = tuple(factor for factor in monomial if factor != atom)
        if len(others) < len(monomial) - 1 or any(atom in factor.symbols for factor in others):
            return None
        (slope if len(others) < len(monomial) else rest)[others] = coefficient
    return from_terms(slope), from_terms(rest)


def _ends(atom: Atom, upper: bool) -> list[Dim]:
    """Expressions that bound `atom` on one side."""
    number = atom.high if upper else atom.low
    ends: list[Dim] = [] if math.isinf(number) else [int(number)]
    if isinstance(atom, Symbol) and upper and isinstance(atom.limit, Expr):
        ends.append(atom.limit - 1)
    elif isinstance(atom, Compound) and upper and atom.op == "%" and isinstance(atom.right, Expr):
        ends.append(atom.right - 1)
    elif isinstance(atom, Compound) and atom.op == ("min" if upper else "max"):
        ends += [side for side in (atom.left, atom.right) if isinstance(side, Expr)]
    return ends


def proves_le(a: Dim, b: Dim) -> bool:
    """Whether `a <= b` follows from the symbols' ranges."""
    gap = b - a
    low, high = bounds(gap)
    if low >= 0 or high < 0:
        return low >= 0
    # Put the newest atom at its worst end: older symbols never depend on it.
    atom = max((atom for monomial in terms_of(gap) for atom in monomial), key=_atom_key)
    if (parts := linear_in(gap, atom)) is None:
        return False
    slope, rest = parts
    low, high = bounds(slope)
    return (low >= 0 or high <= 0) and any(proves_le(0, slope * end + rest) for end in _ends(atom, high <= 0))


def proves_within(index: Dim, size: Dim) -> bool:
    return proves_le(0, index) and proves_le(index + 1, size)


def _multiples(dim: Dim, divisor: Dim) -> tuple[Dim, Dim]:
    """(q, r) with `dim == q * divisor + r`, q taking the terms that the divisor plainly divides."""
    if len(terms_of(divisor)) > 1:
        for candidate in terms_of(divisor).items():
            if candidate[0]:
                q = _multiples(dim, Expr(dict([candidate])))[0]
                if len(terms_of(r := dim - q * divisor)) < len(terms_of(dim)) or r == 0:
                    return q, r
        return 0, dim
    ((factors, scale),) = terms_of(divisor).items()
    quotient: dict[Monomial, int] = {}
    rest: dict[Monomial, int] = {}
    for monomial, coefficient in terms_of(dim).items():
        left = list(monomial)
        for factor in factors:
            if factor in left:
                left.remove(factor)
        if not monomial and not factors:
            quotient[()], rest[()] = divmod(coefficient, scale)
        elif coefficient % scale == 0 and len(left) == len(monomial) - len(factors):
            quotient[tuple(left)] = coefficient // scale
        else:
            rest[monomial] = coefficient
    return from_terms(quotient), from_terms(rest)


def _divide(dim: Dim, divisor: Dim) -> tuple[Dim, Dim]:
    if not isinstance(dim, Expr) and not isinstance(divisor, Expr):
        return divmod(dim, divisor)
    if divisor == 1:
        return dim, 0
    whole, rest = _multiples(dim, divisor)
    if rest == 0 or proves_within(rest, divisor):
        return whole, rest
    if not isinstance(divisor, Expr):
        low, high = bounds(rest)
        if not math.isinf(high - low) and (same := int(low // divisor)) == high // divisor:
            return whole + same, rest - same * divisor
        for step in sorted({math.gcd(c, divisor) for m, c in terms_of(rest).items() if m} - {1}, reverse=True):
            coarse, fine = _multiples(rest, step)
            if proves_within(fine, step):
                q, r = _divide(coarse, divisor // step)
                return whole + q, r * step + fine
    quotient: Dim = Compound("//", rest, divisor).dim
    remainder: Dim = Compound("%", rest, divisor).dim
    if isinstance(inner := as_atom(rest), Compound):
        if inner.op == "//":
            quotient = inner.left // (inner.right * divisor)
        elif inner.op == "%" and (ratio := _multiples(inner.right, divisor))[1] == 0:
            quotient, remainder = inner.left // divisor % ratio[0], inner.left % divisor
    return whole + quotient, remainder


def ceil_div(dim: Dim, divisor: Dim) -> Dim:
    return (dim + divisor - 1) // divisor


def minimum(a: Dim, b: Dim) -> Dim:
    return a if proves_le(a, b) else b if proves_le(b, a) else Compound("min", *sorted((a, b), key=_key)).dim


def maximum(a: Dim, b: Dim) -> Dim:
    return b if proves_le(a, b) else a if proves_le(b, a) else Compound("max", *sorted((a, b), key=_key)).dim


def product(dims: Iterable[Dim]) -> Dim:
    result: Dim = 1
    for dim in dims:
        result = result * dim
    return result


_REBUILD: dict[str, Callable[[Dim, Dim], Dim]] = {
    "//": lambda a, b: 0 if b == 0 else a // b,  # an empty tensor's index arithmetic may divide by its size
    "%": lambda a, b: 0 if b == 0 else a % b,
    "min": minimum,
    "max": maximum,
}


def substitute(dim: Dim, values: Mapping[Symbol, Dim]) -> Dim:
    if not isinstance(dim, Expr) or not any(symbol in values for symbol in symbols_of(dim)):
        return dim
    total: Dim = 0
    for monomial, coefficient in dim.terms.items():
        term: Dim = coefficient
        for atom in monomial:
            if isinstance(atom, Compound):
                term = term * _REBUILD[atom.op](substitute(atom.left, values), substitute(atom.right, values))
            elif isinstance(atom, Symbol):
                term = term * values.get(atom, atom.dim)
        total = total + term
    return total


def evaluate(dim: Dim, values: Mapping[Symbol, int]) -> int:
    result = substitute(dim, values)
    if isinstance(result, Expr):
        raise KeyError(f"no value for the symbols of {result}")
    return result


def recombine(dim: Dim) -> Dim:
    """Put `d * (x // d) + x % d` together again as `x`."""
    for monomial, coefficient in terms_of(dim).items():
        for position, atom in enumerate(monomial):
            if isinstance(atom, Compound) and atom.op == "%":
                scale = from_terms({monomial[:position] + monomial[position + 1 :]: coefficient})
                other = dim + scale * (atom.left - atom.right * (atom.left // atom.right) - atom.dim)
                if sum(1 for _ in compounds_of(other)) < sum(1 for _ in compounds_of(dim)) - 1:
                    return recombine(other)
    return dim


def flatten_index(index: Sequence[Dim], shape: Sequence[Dim]) -> Dim:
    """The row-major offset of an element."""
    offset: Dim = 0
    for position, size in zip(index, shape):
        offset = offset * size + position
    return recombine(offset)


def unflatten_index(offset: Dim, shape: Sequence[Dim]) -> Shape:
    first = next((axis for axis, size in enumerate(shape) if size != 1), len(shape))  # which needs no remainder
    index: list[Dim] = []
    for size in reversed(shape[first + 1 :]):
        offset, position = (0, 0) if size == 0 else _divide(offset, size)
        index.append(position)
    return (*[0] * first, *[offset] * (first < len(shape)), *reversed(index))


def format_dim(dim: Dim, name: Callable[[Symbol], str] = repr) -> str:
    """`dim` as a Python expression. Terms are in the order of their text, whichever symbol was made first."""

    def factor(atom: Atom) -> str:
        if not isinstance(atom, Compound):
            assert isinstance(atom, Symbol)
            return name(atom)
        left, right = format_dim(atom.left, name), format_dim(atom.right, name)
        if atom.op in ("min", "max"):
            return f"{atom.op}({', '.join(sorted((left, right)))})"
        left, right = (side if side.isalnum() else f"({side})" for side in (left, right))
        return f"({left}{atom.op}{right})"

    text = ""
    terms = [(sorted(map(factor, monomial)), coefficient) for monomial, coefficient in terms_of(dim).items()]
    for names, coefficient in sorted(terms, key=lambda term: (not term[0], term[1] < 0, term[0])):
        factors = [str(abs(coefficient))] * (abs(coefficient) != 1 or not names) + names
        text += ("-" if coefficient < 0 else "+" if text else "") + "*".join(factors)
    return text
