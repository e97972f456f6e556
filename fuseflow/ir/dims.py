"""Integer expressions over symbols, in one normal form. Sizes and loop indices are both written in them.

A `Dim` is a plain int or an `Expr`: a polynomial whose factors are symbols, floor quotients, remainders,
minima and maxima. `==` compares normal forms, so False means "not known to be equal". Symbols carry their
range, which is how `(128*i + j) // 128` becomes `i` as it is built. Divisors are positive.

Equal expressions are one object, so comparing and hashing them costs nothing, and the algebra is memoised.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from fuseflow.ir.memos import Interned, memoised

Dim: TypeAlias = "int | Expr"
Shape: TypeAlias = "tuple[Dim, ...]"
Monomial: TypeAlias = "tuple[Atom, ...]"

MAX_SEARCHED_TERMS = 24  # a longer sum, such as the size of hundreds of joined feeds, is not taken apart term by term

_serials = itertools.count()
_AFTER_SERIALS = 2**62
_NO_SYMBOLS: frozenset[Symbol] = frozenset()
_axes: Interned[Symbol] = Interned()
_compounds: Interned[Compound] = Interned()
_polynomials: Interned[Expr] = Interned()


class Atom:
    """A factor that the polynomial algebra cannot look into. Its value lies in [low, high]."""

    __slots__ = ("key", "low", "high", "symbols", "dim", "__weakref__")
    key: tuple[Any, ...]  # for sorting: an atom comes after those that it depends on
    low: float
    high: float
    symbols: frozenset[Symbol]
    dim: Expr


class Symbol(Atom):
    """An unknown integer with `low <= it < limit`. Two symbols are the same only if they are one object.

    `seen` is a value that it has had, or 0. It guides heuristics, and promises nothing.
    """

    __slots__ = ("name", "limit", "seen")

    def __init__(self, name: str = "s", low: float = 0, limit: Dim | None = None, seen: int = 0) -> None:
        self.name, self.low, self.limit, self.seen = name, low, limit, seen
        self.high = math.inf if limit is None else max(low, bounds(limit)[1] - 1)
        self.key = (0, next(_serials))
        self.symbols = frozenset([self])
        self.dim = _new_polynomial({(self,): 1})

    def __repr__(self) -> str:
        return f"{self.name}{self.key[1] % _AFTER_SERIALS}"

    def __reduce__(self) -> tuple[Any, ...]:
        if self.key[1] >= _AFTER_SERIALS:
            return axis, (self.key[1] - _AFTER_SERIALS, self.limit, self.name)
        return Symbol, (self.name, self.low, self.limit, self.seen)


@memoised
def axis(position: int, size: Dim, name: str = "i") -> Symbol:
    """The index of a loop of a stage. The axes of one stage need different positions, by which they are sorted.

    All stages share these symbols, so that what was worked out for one layer serves the next.
    """
    size = _plain(size)
    new = Symbol(name, 0, size)
    new.key = (0, _AFTER_SERIALS + position, name, sort_key(size))
    return _axes.add(new.key, new)


def position_after(axes: Iterable[Symbol]) -> int:
    """One that none of these axes has."""
    return max([0, *(symbol.key[1] - _AFTER_SERIALS + 1 for symbol in axes)])


class Compound(Atom):
    """`left // right`, `left % right`, `min(left, right)` or `max(left, right)`."""

    __slots__ = ("op", "left", "right")
    op: str
    left: Dim
    right: Dim

    def __new__(cls, op: str, left: Dim, right: Dim) -> Compound:
        if (found := _compounds.get((op, left, right))) is not None:
            return found
        self = object.__new__(cls)
        self.op, self.left, self.right = op, _plain(left), _plain(right)
        self.key = (1, op, sort_key(left), sort_key(right))
        self.symbols = symbols_of(left) | symbols_of(right)
        self.dim = _new_polynomial({(self,): 1})
        (a, b), (c, d) = bounds(self.left), bounds(self.right)
        if op == "%":
            self.low, self.high = 0, max(0, min(d - 1, b if a >= 0 else math.inf))
        elif op == "//":
            c, d = max(c, 1), max(d, 1)
            self.low, self.high = _floor_ratio(a, d if a >= 0 else c), _floor_ratio(b, c if b >= 0 else d)
        else:
            pick = min if op == "min" else max
            self.low, self.high = pick(a, c), pick(b, d)
        return _compounds.add((op, left, right), self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Compound, (self.op, self.left, self.right)


class Expr:
    """A polynomial that is not a constant: `terms` maps each monomial to its coefficient, in the order of the keys."""

    __slots__ = ("terms", "_key", "_symbols", "_bounds", "_compounds", "__weakref__")
    terms: dict[Monomial, int]
    _key: tuple[Any, ...] | None
    _symbols: frozenset[Symbol] | None
    _bounds: tuple[float, float] | None
    _compounds: tuple[Compound, ...] | None

    def __new__(cls, terms: Mapping[Monomial, int]) -> Expr:
        if len(terms) == 1:
            ((monomial, coefficient),) = terms.items()
            if coefficient == 1 and len(monomial) == 1:
                return monomial[0].dim
        key = frozenset(terms.items())
        if (found := _polynomials.get(key)) is not None:
            return found
        # In a fixed order, since whoever made it first must not decide in which order later steps meet its terms.
        return _polynomials.add(key, _new_polynomial({m: terms[m] for m in sorted(terms, key=_monomial_key)}))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (list(self.terms.items()),)

    def __add__(self, other: Dim) -> Dim:
        if isinstance(other, Expr):
            return _add(self, other)
        if not hasattr(other, "__index__"):
            return NotImplemented
        return _add(self, int(other)) if other else self

    def __mul__(self, other: Dim) -> Dim:
        if isinstance(other, Expr):
            return _multiply(self, other)
        if not hasattr(other, "__index__"):
            return NotImplemented
        return self if other == 1 else _multiply(self, int(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Dim:
        return _multiply(self, -1)

    def __sub__(self, other: Dim) -> Dim:
        return _add(self, other, -1) if type(other) is Expr else self + -other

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


@memoised
def _monomial_key(monomial: Monomial) -> tuple[Any, ...]:
    return tuple(map(_atom_key, monomial))


def _new_polynomial(terms: dict[Monomial, int]) -> Expr:
    new = object.__new__(Expr)
    new.terms = terms
    new._key = new._symbols = new._bounds = new._compounds = None
    return new


def _restored(terms: list[tuple[Monomial, int]]) -> Expr:
    """Unpickled symbols are new ones, which may be in another order."""
    return Expr({tuple(sorted(monomial, key=_atom_key)): c for monomial, c in terms})


def _plain(dim: Dim) -> Dim:
    """A memo takes NumPy's integers for Python's, so it must give only the latter."""
    return dim if isinstance(dim, Expr) else int(dim)


@memoised
def _add(a: Expr, b: Dim, scale: int = 1) -> Dim:
    terms = a.terms.copy()
    for monomial, coefficient in terms_of(b).items():
        terms[monomial] = terms.get(monomial, 0) + coefficient * scale
    return from_terms(terms)


@memoised
def _multiply(a: Expr, b: Dim) -> Dim:
    if not isinstance(b, Expr):
        return Expr({m: c * b for m, c in a.terms.items()}) if b else 0
    terms: dict[Monomial, int] = {}
    for (m, c), (n, d) in itertools.product(a.terms.items(), b.terms.items()):
        monomial = tuple(sorted(m + n, key=_atom_key)) if m and n else m or n
        terms[monomial] = terms.get(monomial, 0) + c * d
    return from_terms(terms)


def total(dims: Iterable[Dim]) -> Dim:
    """As `sum`, without making each partial sum."""
    terms: dict[Monomial, int] = {}
    for dim in dims:
        for monomial, coefficient in terms_of(dim).items():
            terms[monomial] = terms.get(monomial, 0) + coefficient
    return from_terms(terms)


def _floor_ratio(a: float, b: float) -> float:
    if math.isinf(a):
        return a
    return (0 if a >= 0 else -1) if math.isinf(b) else a // b


def sort_key(dim: Dim) -> tuple[Any, ...]:
    """An order that depends on which symbols are older, and not on how many others there have been."""
    if not isinstance(dim, Expr):
        return (((), int(dim)),)
    if dim._key is None:
        dim._key = tuple([(_monomial_key(monomial), c) for monomial, c in dim.terms.items()])
    return dim._key


def terms_of(dim: Dim) -> dict[Monomial, int]:
    return dim.terms if isinstance(dim, Expr) else {(): int(dim)}


def sorted_terms(dim: Dim) -> list[tuple[Monomial, int]]:
    """The terms in a fixed order, the constant last."""
    return sorted(terms_of(dim).items(), key=lambda term: not term[0])


def from_terms(terms: Mapping[Monomial, int]) -> Dim:
    if 0 in terms.values():
        terms = {monomial: c for monomial, c in terms.items() if c}
    return Expr(terms) if any(terms) else terms.get((), 0)


def symbols_of(dim: Dim) -> frozenset[Symbol]:
    if not isinstance(dim, Expr):
        return _NO_SYMBOLS
    if dim._symbols is None:
        dim._symbols = _NO_SYMBOLS.union(*[atom.symbols for monomial in dim.terms for atom in monomial])
    return dim._symbols


@memoised
def sorted_symbols(dim: Dim) -> tuple[Symbol, ...]:
    """Those of `dim`, oldest first. The order of a set would differ from run to run."""
    return tuple(sorted(symbols_of(dim), key=_atom_key))


def terms_with(dim: Dim, symbols: Iterable[Symbol]) -> Dim:
    """The sum of the terms that depend on any of `symbols`."""
    wanted = frozenset(symbols)
    if wanted.isdisjoint(symbols_of(dim)):
        return 0
    return from_terms({m: c for m, c in terms_of(dim).items() if any(atom.symbols & wanted for atom in m)})


def terms_without(dim: Dim, symbols: frozenset[Symbol]) -> Dim:
    """The sum of the terms that depend on none of `symbols`."""
    if symbols_of(dim) <= symbols:
        return terms_of(dim).get((), 0)
    return from_terms({m: c for m, c in terms_of(dim).items() if all(atom.symbols.isdisjoint(symbols) for atom in m)})


def as_atom(dim: Dim) -> Atom | None:
    """The atom that `dim` is, if it is nothing more."""
    if isinstance(dim, Expr) and len(dim.terms) == 1:
        ((monomial, coefficient),) = dim.terms.items()
        if coefficient == 1 and len(monomial) == 1:
            return monomial[0]
    return None


def compounds_of(dim: Dim) -> tuple[Compound, ...]:
    """Every quotient, remainder, minimum and maximum in `dim`, nested ones too."""
    if not isinstance(dim, Expr):
        return ()
    if dim._compounds is None:
        found: list[Compound] = []
        for monomial in dim.terms:
            for atom in monomial:
                if isinstance(atom, Compound):
                    found += (atom, *compounds_of(atom.left), *compounds_of(atom.right))
        dim._compounds = tuple(found)
    return dim._compounds


def _bounds_of(terms: Mapping[Monomial, int]) -> tuple[float, float]:
    low: float = 0
    high: float = 0
    for monomial, coefficient in terms.items():
        least: float = coefficient
        most = least
        for atom in monomial:
            if least > 0 and atom.low >= 0 and atom.high > 0:  # as nearly all are
                least, most = least * atom.low, most * atom.high
            else:
                ends = [a * b if a and b else 0 for a in (least, most) for b in (atom.low, atom.high)]
                least, most = min(ends), max(ends)
        low, high = low + least, high + most
    return low, high


def bounds(dim: Dim) -> tuple[float, float]:
    """Numbers that `dim` lies between, inclusive; they may be infinite."""
    if not isinstance(dim, Expr):
        return dim, dim
    if dim._bounds is None:
        dim._bounds = _bounds_of(dim.terms)
    return dim._bounds


@memoised
def linear_in(dim: Dim, atom: Atom) -> tuple[Dim, Dim] | None:
    """(slope, rest) with `dim == slope * atom + rest`, or None if the atom appears in any other way."""
    slope: dict[Monomial, int] = {}
    rest: dict[Monomial, int] = {}
    for monomial, coefficient in terms_of(dim).items():
        part = rest
        if atom in monomial:
            at = monomial.index(atom)
            part, monomial = slope, monomial[:at] + monomial[at + 1 :]
        for factor in monomial:
            if factor is atom or atom in factor.symbols:
                return None
        part[monomial] = coefficient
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
    (a_low, a_high), (b_low, b_high) = bounds(a), bounds(b)
    if a_high <= b_low or a_low > b_high:
        return a_high <= b_low
    gap = b - a
    return _is_never_negative(gap) if isinstance(gap, Expr) else gap >= 0


@memoised
def _is_never_negative(gap: Expr) -> bool:
    low, high = bounds(gap)
    if low >= 0 or high < 0:
        return low >= 0
    # Put the newest atom at its worst end: older symbols never depend on it.
    atom = max((atom for monomial in terms_of(gap) for atom in monomial), key=_atom_key)
    if (parts := linear_in(gap, atom)) is None:
        return False
    slope, rest = parts
    low, high = bounds(slope)
    ends = [end for end in _ends(atom, high <= 0) if isinstance(end, Expr) or len(gap.terms) <= MAX_SEARCHED_TERMS]
    return (low >= 0 or high <= 0) and any(proves_le(0, slope * end + rest) for end in ends)


@memoised
def proves_within(index: Dim, size: Dim) -> bool:
    if not isinstance(size, Expr) and (ends := bounds(index))[0] >= 0 and ends[1] < size:
        return True
    return bool(proves_le(0, index) and proves_le(index + 1, size))


def _multiples(dim: Dim, divisor: Dim) -> tuple[Dim, Dim]:
    """(q, r) with `dim == q * divisor + r`, q taking the terms that the divisor plainly divides."""
    if len(terms_of(divisor)) > 1:
        candidates = list(terms_of(divisor).items())
        for candidate in candidates if len(candidates) <= MAX_SEARCHED_TERMS else candidates[-1:]:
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


@memoised
def _divide(dim: Dim, divisor: Dim) -> tuple[Dim, Dim]:
    dim, divisor = _plain(dim), _plain(divisor)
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


@memoised
def minimum(a: Dim, b: Dim) -> Dim:
    a, b = _plain(a), _plain(b)
    return a if proves_le(a, b) else b if proves_le(b, a) else Compound("min", *sorted((a, b), key=sort_key)).dim


@memoised
def maximum(a: Dim, b: Dim) -> Dim:
    a, b = _plain(a), _plain(b)
    return b if proves_le(a, b) else a if proves_le(b, a) else Compound("max", *sorted((a, b), key=sort_key)).dim


@memoised
def coarse(op: str, a: Dim, b: Dim) -> Dim:
    """`a // b`, `min(a, b)` or `max(a, b)`, simplified only where that is plain. For what a run merely evaluates.

    Proofs about a long formula take milliseconds, and seldom shorten it.
    """
    a, b = _plain(a), _plain(b)
    if not isinstance(a, Expr) and not isinstance(b, Expr):
        return _REBUILD[op](a, b)
    if op != "//":
        for less, more in ((a, b), (b, a)):
            if less is more or bounds(less)[1] <= bounds(more)[0]:
                return less if op == "min" else more
        return Compound(op, *sorted((a, b), key=sort_key)).dim
    whole, rest = _multiples(a, b)
    if rest == 0:
        return whole
    quotient = Compound(op, a, b)
    return int(quotient.low) if quotient.low == quotient.high else quotient.dim


def product(dims: Iterable[Dim]) -> Dim:
    return math.prod(dims)


_REBUILD: dict[str, Callable[[Dim, Dim], Dim]] = {
    "//": lambda a, b: 0 if b == 0 else a // b,  # an empty tensor's index arithmetic may divide by its size
    "%": lambda a, b: 0 if b == 0 else a % b,
    "min": minimum,
    "max": maximum,
}
_ON_INTEGERS: dict[str, Callable[..., Any]] = {**_REBUILD, "min": min, "max": max}


def substitute(dim: Dim, values: Mapping[Symbol, Dim]) -> Dim:
    if not isinstance(dim, Expr):
        return dim
    pairs = tuple([(symbol, values[symbol]) for symbol in sorted_symbols(dim) if symbol in values])
    return _substituted(dim, pairs) if pairs else dim


@memoised
def _substituted(dim: Expr, pairs: tuple[tuple[Symbol, Dim], ...]) -> Dim:
    values, terms = {symbol: _plain(value) for symbol, value in pairs}, []
    for monomial, coefficient in dim.terms.items():
        term: Dim = coefficient
        for atom in monomial:
            if atom.symbols.isdisjoint(values):
                term = term * atom.dim
            elif isinstance(atom, Compound):
                term = term * _REBUILD[atom.op](substitute(atom.left, values), substitute(atom.right, values))
            elif isinstance(atom, Symbol):
                term = term * values[atom]
        terms.append(term)
    return total(terms)


def _value(dim: Dim, known: dict[Any, int]) -> int:
    """`known` has the symbols' values, and gains those of the compounds."""
    if not isinstance(dim, Expr):
        return dim
    result = 0
    for monomial, term in dim.terms.items():
        for atom in monomial:
            if atom not in known:
                assert isinstance(atom, Compound)
                known[atom] = _ON_INTEGERS[atom.op](_value(atom.left, known), _value(atom.right, known))
            term *= known[atom]
        result += term
    return result


def evaluate(dim: Dim, values: Mapping[Symbol, int]) -> int:
    known = {symbol: int(values[symbol]) for symbol in symbols_of(dim) if symbol in values}
    if len(known) == len(symbols_of(dim)):
        return _value(dim, known)
    result = substitute(dim, values)
    if isinstance(result, Expr):
        raise KeyError(f"no value for the symbols of {result}")
    return result


@memoised
def recombine(dim: Dim) -> Dim:
    """Put `d * (x // d) + x % d` together again as `x`."""
    if len(compounds_of(dim)) < 2:
        return _plain(dim)
    for monomial, coefficient in terms_of(dim).items():
        for position, atom in enumerate(monomial):
            if isinstance(atom, Compound) and atom.op == "%":
                scale = from_terms({monomial[:position] + monomial[position + 1 :]: coefficient})
                other = dim + scale * (atom.left - atom.right * (atom.left // atom.right) - atom.dim)
                if len(compounds_of(other)) < len(compounds_of(dim)) - 1:
                    return recombine(other)
    return dim


def flatten_index(index: Sequence[Dim], shape: Sequence[Dim]) -> Dim:
    """The row-major offset of an element."""
    return _flattened(tuple(index), tuple(shape))


@memoised
def _flattened(index: Shape, shape: Shape) -> Dim:
    offset: Dim = 0
    for position, size in zip(index, shape):
        offset = offset * size + position
    return recombine(offset)


def unflatten_index(offset: Dim, shape: Sequence[Dim]) -> Shape:
    return _unflattened(_plain(offset), tuple(shape))


@memoised
def _unflattened(offset: Dim, shape: Shape) -> Shape:
    first = next((i for i, size in enumerate(shape) if size != 1), len(shape))  # which needs no remainder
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
