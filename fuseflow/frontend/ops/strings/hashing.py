"""Hashes of strings and of tensors. Files hold their values, as the rows of embeddings, so none may change."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from farmhash import Fingerprint64

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, renamed_argument
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.array_functions import host_op
from fuseflow.frontend.ops.strings.hash_kernels import murmur_hashes, sip_hashes
from fuseflow.frontend.ops.strings.mapping import make_string_op, string_op
from fuseflow.ir import Value
from fuseflow.native.strings import pack

DEFAULT_SEED = 0xDECAFCAFFE  # of the old hash, and of hashed crosses


def fingerprints(strings: Iterable[bytes]) -> np.ndarray:
    """FarmHash's 64 bits for each string."""
    return np.fromiter(map(Fingerprint64, strings), np.uint64)


def old_hashes(strings: np.ndarray) -> np.ndarray:
    murmur_hashes(*pack(strings), DEFAULT_SEED, hashes := np.empty(len(strings), np.uint64))
    return hashes


def _keyed_hashes(strings: np.ndarray, key: Sequence[int]) -> np.ndarray:
    sip_hashes(*pack(strings), *key, hashes := np.empty(len(strings), np.uint64))
    return hashes


def _to_buckets(op_type: str, inputs: dict[str, Any], num_buckets: Any, name: str | None, **attrs: Any) -> Tensor:
    if num_buckets is None or num_buckets < 1:
        raise ValueError(f"'{op_type}' needs at least 1 as num_buckets, not {num_buckets}")
    return make_string_op(op_type, inputs, name, num_buckets=int(num_buckets), **attrs)


@export("string_to_hash_bucket_fast", "strings.to_hash_bucket_fast")
def string_to_hash_bucket_fast(input: Any, num_buckets: int, name: str | None = None) -> Tensor:
    """FarmHash's fingerprint of each string, modulo `num_buckets`."""
    return _to_buckets("StringToHashBucketFast", {"input": input}, num_buckets, name)


@export("string_to_hash_bucket", "strings.to_hash_bucket", "python.ops.string_ops.string_to_hash_bucket")
def string_to_hash_bucket(
    string_tensor: Any = None, num_buckets: int | None = None, name: str | None = None, input: Any = None
) -> Tensor:
    """The MurmurHash of each string, modulo `num_buckets`."""
    inputs = {"string_tensor": renamed_argument("input", input, "string_tensor", string_tensor)}
    return _to_buckets("StringToHashBucket", inputs, num_buckets, name)


@export("string_to_hash_bucket_strong", "strings.to_hash_bucket_strong")
def string_to_hash_bucket_strong(input: Any, num_buckets: int, key: Sequence[int], name: str | None = None) -> Tensor:
    """The SipHash of each string under a `key` of two integers, modulo `num_buckets`."""
    if not isinstance(key, list | tuple):
        raise TypeError(f"Expected a list as the key of 'StringToHashBucketStrong', not {key!r}")
    return _to_buckets("StringToHashBucketStrong", {"input": input}, num_buckets, name, key=list(map(int, key)))


def _bucket_op(op_type: str, attrs: str = "") -> Any:
    return string_op(op_type, signature=f"string -> int64; num_buckets:int{attrs}", dtype=always(dtypes.int64))


def _lower_buckets(b: Lowering, x: Value, count: int, hashes: Callable[[np.ndarray], np.ndarray]) -> Any:
    def call(strings: np.ndarray) -> list[np.ndarray]:
        return [(hashes(strings.ravel()) % np.uint64(count)).astype(np.int64).reshape(strings.shape)]

    if count < 1:
        raise b.error(errors.InvalidArgumentError, f"num_buckets must be at least 1, not {count}")
    return b.host(call, [x], [(dtypes.int64.numpy, x.shape)])


@_bucket_op("StringToHashBucketFast")
def lower_fast_buckets(b: Lowering, x: Value, *, num_buckets: int) -> Any:
    return _lower_buckets(b, x, num_buckets, fingerprints)


@_bucket_op("StringToHashBucket")
def lower_old_buckets(b: Lowering, x: Value, *, num_buckets: int) -> Any:
    return _lower_buckets(b, x, num_buckets, old_hashes)


@_bucket_op("StringToHashBucketStrong", " key:ints")
def lower_strong_buckets(b: Lowering, x: Value, *, num_buckets: int, key: Sequence[int]) -> Any:
    if len(key) != 2:
        raise b.error(errors.InvalidArgumentError, f"Key must have 2 elements, but has {len(key)}")
    return _lower_buckets(b, x, num_buckets, lambda strings: _keyed_hashes(strings, key))


@export("fingerprint")
def fingerprint(data: Any, method: Any = "farmhash64", name: str | None = None) -> Tensor:
    """Eight bytes of FarmHash for each slice of `data` along its first axis."""
    return make_op("Fingerprint", {"data": data, "method": method}, name)


def _check_method(method: np.ndarray | None) -> None:
    if method is not None and (given := np.asarray(method).item()) != b"farmhash64":
        raise ValueError(f"Unsupported method {given!r}: the only one is farmhash64")


def _fingerprint_shape(op: Operation) -> TensorShape:
    _check_method(constant_value(op.inputs[1]))
    return op.inputs[0].shape.with_rank_at_least(1)[:1].concatenate([8])


@host_op(
    "Fingerprint",
    signature="T string -> fingerprint=uint8",
    shape=_fingerprint_shape,
    dtype=always(dtypes.uint8),
    ranks=[None, 0],
)
def _fingerprint(data: np.ndarray, method: np.ndarray) -> np.ndarray:
    _check_method(method)
    if not data.ndim:
        raise ValueError("data must have a first axis, but is a scalar")
    is_text = data.dtype == object
    rows = fingerprints(data.flat).reshape(data.shape) if is_text else data
    if not is_text or data.size != len(data):  # a row of several strings is hashed as the row of their fingerprints
        rows = fingerprints(row.tobytes() for row in rows)
    return rows.reshape(-1, 1).view(np.uint8)


not_differentiable("Fingerprint")
