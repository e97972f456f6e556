"""`tf.train.warm_start`: first values from a checkpoint, whose rows may follow another vocabulary."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.formats.files import Path
from fuseflow.formats.plain_records import read_lines
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import device, get_collection, init_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.saving.checkpoint_ops import restore_v2
from fuseflow.frontend.saving.checkpoint_reading import CheckpointReader, checkpoint_prefix, init_from_checkpoint
from fuseflow.frontend.saving.saver_graph import key_of
from fuseflow.frontend.variables.initializers import TruncatedNormal, Zeros
from fuseflow.frontend.variables.partitioned import PartitionedVariable, parts_of
from fuseflow.frontend.variables.updates import assign
from fuseflow.frontend.variables.variable import Variable


@export("train.VocabInfo")
class VocabInfo(NamedTuple):
    """The words of a matrix's rows, or with `axis=1` its columns, now and in a checkpoint. Each is a file of lines.

    `backup_initializer` fills what belongs to new words and to the buckets after them; by default, with zeros.
    """

    new_vocab: Path
    new_vocab_size: int
    num_oov_buckets: int
    old_vocab: Path
    old_vocab_size: int = -1
    backup_initializer: Any = None
    axis: int = 0


def _words(path: Path, count: int) -> list[bytes]:
    words = list(read_lines(os.fsencode(path)))
    if count > len(words):
        raise ValueError(f"The vocabulary {os.fsdecode(path)} has {len(words)} words, not {count}")
    return words if count < 0 else words[:count]


def _old_positions(vocab: VocabInfo) -> np.ndarray:
    """Where each new word was, or -1."""
    old = _words(vocab.old_vocab, vocab.old_vocab_size)
    positions = {word: i for i, word in enumerate(old)}
    if len(positions) < len(old):
        raise ValueError(f"The vocabulary {os.fsdecode(vocab.old_vocab)} has a word twice")
    return np.array([positions.get(word, -1) for word in _words(vocab.new_vocab, vocab.new_vocab_size)], np.int32)


def _remapping_initializer(checkpoint: Path, key: str, vocab: VocabInfo) -> Callable[..., Tensor]:
    if vocab.axis not in (0, 1):
        raise ValueError(f"The axis of a VocabInfo must be 0 or 1, not {vocab.axis}")
    prefix, axis, backup = checkpoint_prefix(checkpoint), vocab.axis, vocab.backup_initializer or Zeros()
    if (old_shape := CheckpointReader(prefix).get_variable_to_shape_map().get(key)) is None:
        raise ValueError(f"Tensor {key} is not found in {prefix} checkpoint")
    positions = _old_positions(vocab)
    if len(old_shape) != 2 or positions.max(initial=-1) >= old_shape[axis]:
        raise ValueError(f"{key} has shape {old_shape}, which is no matrix for {os.fsdecode(vocab.old_vocab)}")
    full_shape = list(old_shape)
    full_shape[axis] = len(positions) + vocab.num_oov_buckets

    def initializer(shape: Any, dtype: Any = dtypes.float32, partition_info: Any = None) -> Tensor:
        sizes = TensorShape(shape).as_list()
        whole = list(partition_info.full_shape) if partition_info else sizes
        if whole != full_shape:
            raise ValueError(f"{key} and its vocabulary give a matrix of shape {full_shape}, not {whole}")
        starts = partition_info.var_offset if partition_info else [0, 0]
        here = positions[starts[axis] : starts[axis] + sizes[axis]]
        width, known, new = sizes[1 - axis], np.flatnonzero(here >= 0), np.flatnonzero(here < 0)

        def shaped(count: int) -> list[int]:
            return [width, count] if axis else [count, width]

        with device("/cpu:0"):
            [old] = restore_v2(prefix, [key], [""], [dtypes.as_dtype(dtype).base_dtype], "checkpoint_initializer")
        old.set_shape(old_shape)
        start = [0, 0]
        start[1 - axis] = starts[1 - axis]
        pieces = [arrays.gather(arrays.slice(old, start, shaped(-1)), here[known], axis=axis)]
        if len(new):
            pieces.append(arrays.reshape(backup([len(new) * width, 1], dtype=dtype), shaped(len(new))))
        if buckets := sizes[axis] - len(here):
            pieces.append(backup(shaped(buckets), dtype=dtype))
        order = np.argsort(np.concatenate([known, new, np.arange(len(here), sizes[axis])])).astype(np.int32)
        return arrays.gather(arrays.concat(pieces, axis), order, axis=axis)

    return initializer


@export("contrib.framework.load_embedding_initializer")
def load_embedding_initializer(
    ckpt_path: Path,
    embedding_tensor_name: str,
    new_vocab_size: int,
    embedding_dim: int,
    old_vocab_file: Path,
    new_vocab_file: Path,
    old_vocab_size: int = -1,
    num_oov_buckets: int = 0,
    initializer: Any = None,
    max_rows_in_memory: int = -1,
) -> Callable[..., Tensor]:
    """An initializer that takes the rows of the words that a checkpoint had. `max_rows_in_memory` is only a hint."""
    backup = initializer or TruncatedNormal(stddev=embedding_dim**-0.5)
    vocab = VocabInfo(new_vocab_file, new_vocab_size, num_oov_buckets, old_vocab_file, old_vocab_size, backup)
    return _remapping_initializer(ckpt_path, embedding_tensor_name, vocab)


def _chosen(vars_to_warm_start: Any) -> list[Variable]:
    if vars_to_warm_start is None or isinstance(vars_to_warm_start, str):
        return get_collection(GraphKeys.TRAINABLE_VARIABLES, vars_to_warm_start)
    if isinstance(vars_to_warm_start, list):
        if all(isinstance(each, str) for each in vars_to_warm_start):
            find = functools.partial(get_collection, GraphKeys.GLOBAL_VARIABLES)
            return [variable for pattern in vars_to_warm_start for variable in find(pattern)]
        if all(isinstance(each, Variable | PartitionedVariable) for each in vars_to_warm_start):
            return [part for each in vars_to_warm_start for part in parts_of(each)]
    raise ValueError(f"vars_to_warm_start must be a pattern, or a list of them or of variables: {vars_to_warm_start!r}")


@export("train.warm_start")
def warm_start(
    ckpt_to_initialize_from: Path,
    vars_to_warm_start: Any = ".*",
    var_name_to_vocab_info: Mapping[str, VocabInfo] | None = None,
    var_name_to_prev_var_name: Mapping[str, str] | None = None,
) -> None:
    """Replaces the initializers of variables with reads of a checkpoint.

    One pattern chooses among the trainable variables, and a list of them among all. None chooses only the variables
    that have a vocabulary.
    """
    vocabularies, keys = var_name_to_vocab_info or {}, var_name_to_prev_var_name or {}
    groups: dict[str, list[Variable]] = {}
    for variable in dict.fromkeys(_chosen(vars_to_warm_start)):
        groups.setdefault(key_of(variable), []).append(variable)
    if unused := {*vocabularies, *keys} - groups.keys():
        raise ValueError(f"warm_start is told of {sorted(unused)}, which vars_to_warm_start does not choose")
    # Each call reads the checkpoint's index, so there is another only for a tensor that goes to a second variable.
    maps: list[dict[str, list[Variable]]] = []
    for name, parts in groups.items():
        key = keys.get(name, name)
        if name in vocabularies:
            initializer = _remapping_initializer(ckpt_to_initialize_from, key, vocabularies[name])
            for part in parts:
                with part.graph.as_default(), init_scope(), device(part.device):
                    part.initial_value = initializer(part.shape, part.dtype.base_dtype, part._save_slice_info)
                    part.initializer = assign(part, part.initial_value).op
        elif vars_to_warm_start:
            if all(key in each for each in maps):
                maps.append({})
            next(each for each in maps if key not in each)[key] = parts
    for each in maps:
        init_from_checkpoint(ckpt_to_initialize_from, each)
