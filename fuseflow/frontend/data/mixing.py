"""Datasets that draw their elements from several others."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.data import streams
from fuseflow.frontend.data.arguments import scalar, seed_pair
from fuseflow.frontend.data.chunked import Stream
from fuseflow.frontend.data.dataset import Dataset, checked
from fuseflow.frontend.data.experimental import Transformation, scan
from fuseflow.frontend.data.functions import Context, Recipe
from fuseflow.frontend.data.structure import widest
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.random_words import random_words
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.random.distributions import random_uniform
from fuseflow.frontend.ops.random.stateless import stateless_multinomial

INDEX = TensorSpec(TensorShape([]), dtypes.int64)

# How `rejection_resample` estimates the shares of the classes. Seeded orders depend on both numbers.
COUNTED_AT_ONCE = 32
FIRST_COUNT = 10


def random_numbers(seed: Any, seed2: Any) -> Dataset:
    seeds = [scalar(seed, "seed"), scalar(seed2, "seed2")]

    def start(context: Context) -> Stream:
        return streams.watched([np.array(word, np.int64)] for word in random_words(*context.seeds(seeds)))

    return Dataset(INDEX, Recipe("RandomDataset", seeds), start)


@export("contrib.data.RandomDataset", "data.experimental.RandomDataset")
class RandomDataset(Dataset):
    """Random numbers below 2**32, without end."""

    def __init__(self, seed: Any = None) -> None:
        self._become(random_numbers(*seed_pair(seed)))


@export("contrib.data.choose_from_datasets", "data.experimental.choose_from_datasets")
def choose_from_datasets(datasets: Sequence[Dataset], choice_dataset: Dataset) -> Dataset:
    """The next element of the dataset that each choice numbers. The choice of one that has ended is passed over."""
    if not INDEX.is_compatible_with(checked(choice_dataset, "choose_from_datasets").element_spec):
        raise TypeError(f"`choice_dataset` must give int64 scalars, not {choice_dataset.element_spec}")
    return directed(choice_dataset, datasets)


def directed(choices: Dataset, datasets: Sequence[Dataset]) -> Dataset:
    if not (parts := [checked(dataset, "Choosing among datasets") for dataset in datasets]):
        raise ValueError("There must be at least one dataset to choose from")
    spec = functools.reduce(lambda a, b: widest(a, b, "Choosing among datasets"), [x.element_spec for x in parts])

    def start(context: Context) -> Stream:
        first, *others = (x._open(context.cut().branch((start, i))) for i, x in enumerate([choices, *parts]))
        return streams.directed(first, others)

    return Dataset(spec, Recipe("DirectedInterleaveDataset", [choices, parts]), start)


@export("contrib.data.sample_from_datasets", "data.experimental.sample_from_datasets")
def sample_from_datasets(datasets: Sequence[Dataset], weights: Any = None, seed: Any = None) -> Dataset:
    """Takes each element from a dataset drawn by `weights`: a vector, or a dataset of those."""

    def draw(logits: Any, seeds: Tensor) -> Tensor:
        return arrays.reshape(stateless_multinomial(logits, 1, seeds), [])

    if isinstance(weights, Dataset):
        pairs = Dataset.zip((weights, RandomDataset(seed).batch(2)))
        return directed(pairs.map(lambda row, seeds: draw(arrays.reshape(maths.log(row), [1, -1]), seeds)), datasets)
    logits: Any = [[1.0] * len(datasets)]
    if weights is not None:
        weights = convert_to_tensor(weights, name="weights")
        if weights.dtype.base_dtype not in (dtypes.float32, dtypes.float64):
            raise TypeError(f"`weights` must be float32 or float64, not {weights.dtype.name}")
        if not weights.shape.is_compatible_with([len(datasets)]):
            raise ValueError(f"`weights` has shape {weights.shape}, but there are {len(datasets)} datasets")
        logits = maths.log(weights)[None]
    if len(datasets) == 1:
        return datasets[0]
    return directed(RandomDataset(seed).batch(2).map(functools.partial(draw, logits)), datasets)


@export("contrib.data.rejection_resample", "data.experimental.rejection_resample")
def rejection_resample(
    class_func: Callable[..., Any], target_dist: Any, initial_dist: Any = None, seed: Any = None
) -> Transformation:
    """Pairs of a class and an element, of which some are dropped so that the classes have the shares `target_dist`.

    With r for the ratios of the wanted shares to the given ones, a fraction min(r) of the results are taken as they
    come. The rest are from a pass that keeps class i with the chance (r[i] - min(r)) / (max(r) - min(r)).
    """

    def transform(dataset: Dataset) -> Dataset:
        target, classes = convert_to_tensor(target_dist, name="target_dist"), dataset.map(class_func)
        labelled, least = Dataset.zip((classes, dataset)), None
        if initial_dist is None:
            shares = _running_shares(classes, arrays.size(target))
        else:
            shares = Dataset.from_tensors(initial := convert_to_tensor(initial_dist, name="initial_dist")).repeat()
            if (wanted := constant_value(target)) is not None and (given := constant_value(initial)) is not None:
                with np.errstate(all="ignore"):
                    least = np.min(wanted / given)
        ratios = shares.map(lambda share: target / (share + np.finfo(share.dtype.numpy).tiny))

        def is_kept(pair: tuple[Tensor, Any], ratio: Tensor) -> Tensor:
            low = maths.reduce_min(ratio)
            chance = (arrays.gather(ratio, pair[0]) - low) / (maths.reduce_max(ratio) - low)
            return random_uniform([], seed=seed) < chance

        if least == 1:
            return labelled
        thinned = Dataset.zip((labelled, ratios)).filter(is_kept).map(lambda pair, _: pair)
        if least == 0:
            return thinned
        weights = ratios.map(lambda ratio: arrays.stack([low := maths.reduce_min(ratio), 1 - low]))
        return sample_from_datasets([labelled, thinned], weights, seed)

    return transform


def _running_shares(classes: Dataset, class_count: Tensor) -> Dataset:
    """For each element, the shares of the classes up to the end of its batch."""

    def count(counts: Tensor, batch: Tensor) -> tuple[Tensor, Tensor]:
        counts += maths.reduce_sum(arrays.one_hot(batch, class_count, dtype=dtypes.int64), 0)
        shares = maths.cast(counts / maths.reduce_sum(counts), dtypes.float32)
        return counts, arrays.tile(shares[None], [COUNTED_AT_ONCE, 1])

    first = arrays.fill([class_count], np.int64(FIRST_COUNT))
    return classes.batch(COUNTED_AT_ONCE).apply(scan(first, count)).unbatch()
