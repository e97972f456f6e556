"""`tf.data.Options`. All are hints but the stats and two fusions, which `unfused` describes."""

from __future__ import annotations

import copy
from collections.abc import Collection
from typing import Any, ClassVar, Self

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.data.aggregator import StatsAggregator, aggregated
from fuseflow.frontend.data.chunked import Stream
from fuseflow.frontend.data.dataset import FUSIONS, SHUFFLE_AND_REPEAT, UNFUSED, Dataset
from fuseflow.frontend.data.functions import Context, Recipe
from fuseflow.frontend.graph.conversion import convert_to_tensor


class _Group:
    """Typed settings, some of which may be groups themselves."""

    _TYPES: ClassVar[dict[str, type]]
    _DEFAULTS: ClassVar[dict[str, Any]] = {}

    def __init__(self) -> None:
        for name, kind in self._TYPES.items():
            vars(self)[name] = kind() if issubclass(kind, _Group) else self._DEFAULTS.get(name)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{type(self).__name__} has no option {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        getattr(self, name)
        if not isinstance(value, self._TYPES[name]):
            raise TypeError(f"The option {name} must be of type {self._TYPES[name].__name__}, not {value!r}")
        vars(self)[name] = value

    def __eq__(self, other: Any) -> bool:
        return vars(self) == vars(other) if type(other) is type(self) else NotImplemented

    def _merged(self, other: Any) -> Self:
        if type(other) is not type(self):
            raise TypeError(f"{type(self).__name__} cannot be merged with {other!r}")
        merged = type(self)()
        for name, default in vars(merged).items():
            ours, theirs = vars(self)[name], vars(other)[name]
            if isinstance(default, _Group):
                ours = ours._merged(theirs)
            elif ours == default:
                ours = theirs
            elif theirs not in (default, ours):
                raise ValueError(f"The option {name} is set to both {ours!r} and {theirs!r}")
            vars(merged)[name] = ours
        return merged


@export("data.experimental.DistributeOptions")
class DistributeOptions(_Group):
    _TYPES = {"auto_shard": bool, "num_devices": int}
    _DEFAULTS = {"auto_shard": True}


@export("data.experimental.MapVectorizationOptions")
class MapVectorizationOptions(_Group):
    _TYPES = {"enabled": bool, "use_choose_fastest": bool}


@export("data.experimental.OptimizationOptions")
class OptimizationOptions(_Group):
    _SWITCHES = (
        "apply_default_optimizations autotune autotune_buffers filter_fusion filter_with_random_uniform_fusion"
        " hoist_random_uniform map_and_batch_fusion map_and_filter_fusion map_fusion map_parallelization"
        " noop_elimination parallel_batch shuffle_and_repeat_fusion"
    )
    _TYPES = {
        **dict.fromkeys(_SWITCHES.split(), bool),
        "autotune_algorithm": int,
        "autotune_cpu_budget": int,
        "map_vectorization": MapVectorizationOptions,
    }


@export("data.experimental.StatsOptions")
class StatsOptions(_Group):
    _TYPES = {"aggregator": StatsAggregator, "prefix": str, "counter_prefix": str, "latency_all_edges": bool}
    _DEFAULTS = {"prefix": "", "counter_prefix": ""}


@export("data.experimental.ThreadingOptions")
class ThreadingOptions(_Group):
    _TYPES = {"max_intra_op_parallelism": int, "private_threadpool_size": int}


@export("data.Options")
class Options(_Group):
    """Settings for a whole pipeline, which `Dataset.with_options` attaches to any part of it."""

    _TYPES = {
        "experimental_deterministic": bool,
        "experimental_distribute": DistributeOptions,
        "experimental_optimization": OptimizationOptions,
        "experimental_slack": bool,
        "experimental_stateful_whitelist": list,
        "experimental_stats": StatsOptions,
        "experimental_threading": ThreadingOptions,
    }

    def merge(self, options: Options) -> Options:
        """New options with the settings of both. It raises ValueError if they disagree."""
        return self._merged(options)


def unfused(dataset: Dataset, fusions: Collection[str] = FUSIONS) -> Dataset:
    """Without those fusions.

    Each pass of a `repeat` then starts the `shuffle` before it anew, which gives other seeded orders. After an element
    of a `map` fails, the next `batch` then starts with the next element, and not where it would have without the error.
    """

    def start(context: Context) -> Stream:
        context.state[UNFUSED] = fusions
        return dataset._open(context)

    if SHUFFLE_AND_REPEAT in fusions:
        no_optimizations = convert_to_tensor([], dtypes.string)
        return Dataset(dataset.element_spec, Recipe("OptimizeDataset", [dataset, no_optimizations]), start)
    if not fusions:
        return dataset
    same = copy.copy(dataset)
    same._open = start
    return same


def configured(dataset: Dataset) -> Dataset:
    """With its options in force."""
    options = dataset.options()
    chosen, stats = options.experimental_optimization, options.experimental_stats
    turned_off = (False, None) if chosen.apply_default_optimizations is False else (False,)
    dataset = unfused(dataset, [name for name in FUSIONS if getattr(chosen, name) in turned_off])
    if stats.aggregator is None:
        return dataset
    if stats.latency_all_edges:
        raise NotImplementedError("latency_all_edges is not supported; apply latency_stats where it is wanted")
    return aggregated(dataset, stats.aggregator._resource, stats.prefix, stats.counter_prefix)
