"""Datasets that draw their elements from several others."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.data import streams
from fuseflow.frontend.data.dataset import Dataset, checked, scalar, seed_pair
from fuseflow.frontend.data.functions import Context, Recipe, Stream
from fuseflow.frontend.data.structure import widest
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.random_words import random_words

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
        return streams.directed(choices._open(context), [part._open(context) for part in parts])

    return Dataset(spec, Recipe("DirectedInterleaveDataset", [choices, parts]), start)
