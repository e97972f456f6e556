"""Candidate samplers: classes drawn for a sampled loss, with the number of times that each was expected."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export, export_names
from fuseflow.formats import files
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import composition, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import require
from fuseflow.frontend.ops.random import philox
from fuseflow.frontend.ops.random.seeds import seed_attrs
from fuseflow.ir import Dim, Region, Symbol, Value
from fuseflow.ir.program import FLOAT32, FLOAT64, INT64

BLOCKS_PER_SAMPLE = 512  # how far TensorFlow moves the stream


class Candidates(NamedTuple):
    sampled_candidates: Tensor
    true_expected_count: Tensor
    sampled_expected_count: Tensor


def _sample(op_type: str, true_classes: Any, counts: Sequence[Any], seed: Any, name: Any, **attrs: Any) -> Candidates:
    num_true, num_sampled, unique = counts
    if min(num_true, num_sampled, attrs.get("range_max", 1)) < 1:
        raise ValueError(f"num_true, num_sampled and range_max of {op_type} must be at least 1")
    attrs |= {"num_true": int(num_true), "num_sampled": int(num_sampled), "unique": bool(unique)}
    with name_scope(name, op_type, [true_classes]) as scope:
        classes = convert_to_tensor(true_classes, dtypes.int64, "true_classes")
        return Candidates(*make_op(op_type, [classes], scope, **attrs, **seed_attrs(seed)))


def _ranged(op_type: str, doc: str) -> Callable[..., Candidates]:
    def sampler(
        true_classes: Any,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = None,
        name: str | None = None,
    ) -> Candidates:
        return _sample(op_type, true_classes, (num_true, num_sampled, unique), seed, name, range_max=int(range_max))

    sampler.__doc__ = doc
    return sampler


uniform_candidate_sampler = _ranged("UniformCandidateSampler", "Classes below `range_max`, all equally likely.")
log_uniform_candidate_sampler = _ranged("LogUniformCandidateSampler", "Classes below `range_max`, by Zipf's law.")
learned_unigram_candidate_sampler = _ranged(
    "LearnedUnigramCandidateSampler", "Classes weighted by 1 more than how often they were true in earlier runs."
)


@export("nn.fixed_unigram_candidate_sampler", "random.fixed_unigram_candidate_sampler")
def fixed_unigram_candidate_sampler(
    true_classes: Any,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    vocab_file: str = "",
    distortion: float = 1.0,
    num_reserved_ids: int = 0,
    num_shards: int = 1,
    shard: int = 0,
    unigrams: Sequence[float] = (),
    seed: int | None = None,
    name: str | None = None,
) -> Candidates:
    """Classes weighted by `unigrams`, or by the last column of a CSV file, to the power `distortion`."""
    attrs = {"range_max": int(range_max), "vocab_file": str(vocab_file), "distortion": float(distortion)}
    attrs |= {"num_reserved_ids": num_reserved_ids, "num_shards": num_shards, "shard": shard}
    counts, weights = (num_true, num_sampled, unique), list(map(float, unigrams))
    return _sample("FixedUnigramCandidateSampler", true_classes, counts, seed, name, unigrams=weights, **attrs)


@export("nn.all_candidate_sampler", "random.all_candidate_sampler")
def all_candidate_sampler(
    true_classes: Any, num_true: int, num_sampled: int, unique: bool, seed: int | None = None, name: str | None = None
) -> Candidates:
    """Each of the classes below `num_sampled`, once."""
    return _sample("AllCandidateSampler", true_classes, (num_true, num_sampled, unique), seed, name)


def _shapes(op: Operation) -> list[TensorShape]:
    sampled = TensorShape([op.attrs["num_sampled"]])
    return [sampled, TensorShape([op.inputs[0].shape.with_rank(2)[0], op.attrs["num_true"]]), sampled]


def _sampler(op_type: str, attrs: str) -> Callable[[Any], Any]:
    not_differentiable(op_type)
    signature = (
        "int64 -> sampled_candidates=int64 true_expected_count=float32 sampled_expected_count=float32;"
        f" num_true:int num_sampled:int unique:bool {attrs} seed=0 seed2=0"
    )
    return op(
        op_type,
        signature=signature,
        shape=_shapes,
        dtype=always(dtypes.int64, dtypes.float32, dtypes.float32),
        stateful=True,
    )


def _first_distinct(b: Lowering, draw: Callable[[Dim], Value], wanted: int) -> tuple[Value, Value]:
    """The first `wanted` different draws, and how many draws that took. Each turn looks at a longer run of them."""
    turn, initial = Symbol("i", 0), [b.zeros([wanted], INT64), b.zeros([], INT64), b.zeros([], INT64)]
    params, tested = (tuple(x.like() for x in initial) for _ in range(2))
    with b.nested() as body:
        draws = draw(4 * wanted * (turn.dim + 1) * (turn.dim + 1))
        numbers = b.number_keys(draws)
        seen = b.cumulative("maximum", numbers, 0) + 1
        chosen = b.scatter("set", params[0], draws, numbers)
        results = chosen, b.reduce("add", b.cast(seen < wanted, INT64), [0]) + 1, b.reduce("maximum", seen, [0])
    with b.nested() as test:
        too_few = tested[2] < wanted
    condition = Region(tested, tuple(test), (too_few,))
    chosen, tries, _ = b.loop(initial, Region(params, tuple(body), results), turn, None, condition)
    return chosen, tries


def _candidates(
    b: Lowering,
    classes: Value,
    per_block: int,
    convert: Callable[[list[Value]], list[Value]],
    chance: Callable[[Value], Value],
    possible: int,
    stream: philox.Stream | None = None,
) -> list[Value]:
    """`convert` makes `per_block` classes of a block's words, and `chance` gives a class's probability."""
    attrs = b.op.attrs
    wanted = attrs["num_sampled"]
    require(b, classes.rank == 2, "true_classes must be a matrix, but has shape {}", classes.shape)
    b.require_same(
        classes.shape[1], attrs["num_true"], "true_classes of shape {} lacks num_true columns", classes.shape
    )
    require(b, not attrs["unique"] or wanted <= possible, "cannot draw {} different classes of {}", wanted, possible)
    stream = stream or philox.reserve(b, attrs["seed"], attrs["seed2"], wanted * BLOCKS_PER_SAMPLE)
    if attrs["unique"]:
        sampled, tries = _first_distinct(b, lambda count: stream.fill([count], per_block, convert), wanted)
    else:
        sampled, tries = stream.fill([wanted], per_block, convert), b.sizes(wanted)

    def expected(x: Value) -> Value:
        p = b.cast(chance(x), FLOAT32)
        return b.select(b.equal(tries, wanted), p * wanted, -b.expm1(b.cast(tries, FLOAT32) * b.log1p(-p)))

    return [sampled, expected(classes), expected(sampled)]


@_sampler("UniformCandidateSampler", "range_max:int")
def lower_uniform(b: Lowering, classes: Value, *, range_max: int) -> list[Value]:
    def convert(words: list[Value]) -> list[Value]:
        return [b.cast(philox.joined(b, words[i + 1], words[i]) % range_max, INT64) for i in (0, 2)]

    return _candidates(b, classes, 2, convert, lambda x: b.full(x.shape, 1 / range_max, FLOAT32), range_max)


@_sampler("LogUniformCandidateSampler", "range_max:int")
def lower_log_uniform(b: Lowering, classes: Value, *, range_max: int) -> list[Value]:
    span = math.log1p(range_max)

    def convert(words: list[Value]) -> list[Value]:
        return [(b.cast(b.exp(unit * span), INT64) - 1) % range_max for unit in philox.uniforms(b, words, FLOAT64)]

    return _candidates(b, classes, 2, convert, lambda x: b.log1p(1 / (b.cast(x, FLOAT64) + 1)) / span, range_max)


@_sampler("LearnedUnigramCandidateSampler", "range_max:int")
@_sampler("ThreadUnsafeUnigramCandidateSampler", "range_max:int")
def lower_learned_unigram(b: Lowering, classes: Value, *, range_max: int, seed: int, seed2: int) -> list[Value]:
    b.check_indices(classes, range_max)
    depth, fields = (range_max - 1).bit_length(), len(philox.first_state(seed, seed2))

    def first_state() -> np.ndarray:
        """An op has one hidden variable, so the fields of the stream are followed by a tree of sums of the counts.

        Its root is node 1, the children of node i are 2 * i and the next, and the classes are its leaves.
        """
        levels = [(np.arange(2**depth) < range_max).astype(np.uint64)]
        while len(levels[0]) > 1:
            levels.insert(0, levels[0][::2] + levels[0][1::2])
        return np.concatenate([philox.first_state(seed, seed2), np.zeros(1, np.uint64), *levels])

    paths = (b.reshape(classes, [classes.size, 1]) + 2**depth) >> b.iota([depth + 1])
    places = b.concat([b.iota([fields]), b.reshape(paths, [paths.size]) + fields], 0)
    moved = b.sizes([0, 0, b.op.attrs["num_sampled"] * BLOCKS_PER_SAMPLE], np.uint64)
    state = b.advance(b.hidden_variable(first_state), b.concat([moved, b.full([paths.size], 1, np.uint64)], 0), places)

    def weight(node: Value) -> Value:
        return b.cast(b.gather(state, node + fields), INT64)

    total = weight(b.sizes(1))

    def search(word: Value) -> Value:
        target, node = b.cast(word, INT64) % total, b.full(word.shape, 1, INT64)
        for _ in range(depth):
            left = weight(2 * node)
            target, node = b.select(left <= target, target - left, target), 2 * node + b.cast(left <= target, INT64)
        return node - 2**depth

    def chance(x: Value) -> Value:
        return b.cast(weight(x + 2**depth), FLOAT64) / b.cast(total, FLOAT64)

    stream = philox.Stream(b, *(b.pick(state, 0, i) for i in range(fields)))
    return _candidates(b, classes, 4, lambda words: list(map(search, words)), chance, range_max, stream)


def _fixed_weights(b: Lowering) -> np.ndarray:
    attrs = b.op.attrs
    given = attrs["unigrams"]
    require(b, bool(given) != bool(attrs["vocab_file"]), "needs either unigrams or a vocab_file, and not both")
    if not given:
        try:
            lines = files.read_bytes(attrs["vocab_file"]).splitlines()
            given = [float(line.rpartition(b",")[2]) for line in lines if line]
        except (errors.OpError, ValueError) as error:
            raise b.error(errors.InvalidArgumentError, f"cannot read the vocab_file: {error}") from None
    distorted = np.array(given, np.float32) ** np.float32(attrs["distortion"])
    weights = np.pad(distorted, (attrs["num_reserved_ids"], 0))[attrs["shard"] :: attrs["num_shards"]]
    require(b, len(weights) == attrs["range_max"], "range_max must equal the number of weights, {}", len(weights))
    require(b, bool(weights.min() >= 0 < weights.sum() < np.inf), "the weights must be finite and not negative")
    return weights.astype(np.float64)


def _alias_tables(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Vose's method: a uniformly drawn class is kept with the first table's chance, or else becomes the second's."""
    shares = (weights * len(weights) / weights.sum()).tolist()
    low, high = ([i for i, share in enumerate(shares) if (share < 1) == is_low] for is_low in (True, False))
    aliases = np.arange(len(shares))
    while low and high:
        small, large = low.pop(), high.pop()
        aliases[small] = large
        shares[large] -= 1 - shares[small]
        (low if shares[large] < 1 else high).append(large)
    return np.array(shares, np.float32), aliases


@_sampler(
    "FixedUnigramCandidateSampler",
    "range_max:int vocab_file='' distortion=1.0 num_reserved_ids=0 num_shards=1 shard=0 unigrams:floats=[]",
)
def lower_fixed_unigram(b: Lowering, classes: Value, *, range_max: int) -> list[Value]:
    weights = _fixed_weights(b)
    b.check_indices(classes, range_max)
    shares, aliases, chances = map(b.constant, (*_alias_tables(weights), weights / weights.sum()))

    def convert(words: list[Value]) -> list[Value]:
        picks = [b.cast(word, INT64) % range_max for word in words[1::2]]
        units = philox.uniforms(b, words[::2], FLOAT32)
        return [b.select(unit < b.gather(shares, i), i, b.gather(aliases, i)) for unit, i in zip(units, picks)]

    return _candidates(b, classes, 2, convert, lambda x: b.gather(chances, x), int(np.count_nonzero(weights)))


@_sampler("AllCandidateSampler", "")
def lower_all(b: Lowering, classes: Value, *, num_sampled: int) -> list[Value]:
    return [b.iota([num_sampled]), b.full(classes.shape, 1, FLOAT32), b.full([num_sampled], 1, FLOAT32)]


def _positions_among(classes: Tensor, sampled: Tensor) -> Tensor:
    """For each class, the last place that it has among `sampled`, or -1."""
    count, (_, numbers) = (
        arrays.size(sampled),
        arrays.unique(arrays.concat([sampled, arrays.reshape(classes, [-1])], 0)),
    )
    last = arrays.unsorted_segment_max(arrays.range(count), numbers[:count], arrays.size(numbers))
    return arrays.reshape(maths.maximum(arrays.gather(last, numbers[count:]), -1), arrays.shape(classes))


@export("nn.compute_accidental_hits")
def compute_accidental_hits(
    true_classes: Any, sampled_candidates: Any, num_true: int, seed: int | None = None, name: str | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    """For each true class that was also sampled: its row, its place among the candidates, and the lowest float."""
    with name_scope(name, "ComputeAccidentalHits", [true_classes, sampled_candidates]):
        classes = convert_to_tensor(true_classes, dtypes.int64)
        classes.shape.assert_is_compatible_with([None, num_true])
        places = _positions_among(classes, convert_to_tensor(sampled_candidates, dtypes.int64))
        hits = arrays.where(places >= 0)
        rows, ids = maths.cast(hits[:, 0], dtypes.int32), maths.cast(arrays.gather_nd(places, hits), dtypes.int64)
        return rows, ids, arrays.fill(arrays.shape(rows), dtypes.float32.min)


@composition(
    "ComputeAccidentalHits",
    signature="int64 int64 -> indices=int32 ids=int64 weights=float32; num_true:int seed=0 seed2=0",
)
def accidental_hits(classes: Tensor, sampled: Tensor, *, num_true: int) -> tuple[Tensor, Tensor, Tensor]:
    return compute_accidental_hits(classes, sampled, num_true)


export_names(
    __name__,
    "learned_unigram_candidate_sampler log_uniform_candidate_sampler uniform_candidate_sampler",
    "nn",
    "random",
)
