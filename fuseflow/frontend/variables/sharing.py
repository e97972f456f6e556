"""`tf.get_variable` and `tf.variable_scope`: variables that are found, or made, by name."""

from __future__ import annotations

import copy
import enum
import functools
import inspect
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.graph import made_at
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import (
    add_to_collection,
    get_collection,
    get_default_graph,
    graph_of,
    init_scope,
    name_scope,
)
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.variables.creators import of_graph
from fuseflow.frontend.variables.initializers import glorot_uniform_initializer
from fuseflow.frontend.variables.partitioned import PartitionedVariable, ask_partitioner, cut, parts_of
from fuseflow.frontend.variables.save_slices import PartitionInfo
from fuseflow.frontend.variables.variable import Variable, VariableAggregation, VariableSynchronization

Getter = Callable[..., Any]


class _ReuseMode(enum.Enum):
    AUTO_REUSE = 1


AUTO_REUSE = _ReuseMode.AUTO_REUSE

# What a scope gives to the variables made in it, unless `get_variable` is told otherwise.
_DEFAULTS = (
    "initializer", "regularizer", "caching_device", "partitioner", "custom_getter", "dtype", "use_resource",
    "constraint",
)  # fmt: skip


@export("VariableScope")
class VariableScope:
    """A prefix for the names of variables, whether they are reused, and the defaults for new ones."""

    def __init__(
        self,
        reuse: Any,
        name: str = "",
        initializer: Any = None,
        regularizer: Any = None,
        caching_device: Any = None,
        partitioner: Any = None,
        custom_getter: Getter | None = None,
        name_scope: str = "",
        dtype: Any = dtypes.float32,
        use_resource: bool | None = None,
        constraint: Any = None,
    ) -> None:
        self.reuse, self.name, self.original_name_scope = reuse, name, name_scope
        self.initializer, self.regularizer, self.constraint = initializer, regularizer, constraint
        self.caching_device, self.partitioner, self.custom_getter = caching_device, partitioner, custom_getter
        self.dtype, self.use_resource = dtype, use_resource

    def set_initializer(self, initializer: Any) -> None:
        self.initializer = initializer

    def set_regularizer(self, regularizer: Any) -> None:
        self.regularizer = regularizer

    def set_caching_device(self, caching_device: Any) -> None:
        self.caching_device = caching_device

    def set_partitioner(self, partitioner: Any) -> None:
        self.partitioner = partitioner

    def set_custom_getter(self, custom_getter: Any) -> None:
        self.custom_getter = custom_getter

    def set_dtype(self, dtype: Any) -> None:
        self.dtype = dtype

    def set_use_resource(self, use_resource: Any) -> None:
        self.use_resource = use_resource

    def reuse_variables(self) -> None:
        """From now on, `get_variable` in this scope finds variables instead of making them."""
        self.reuse = True

    def get_collection(self, name: Any) -> list[Any]:
        """The items of a collection that were made in this scope."""
        return get_collection(name, f"{self.name}/" if self.name else None)

    def global_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.GLOBAL_VARIABLES)

    def local_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.LOCAL_VARIABLES)

    def trainable_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.TRAINABLE_VARIABLES)

    def _qualified(self, name: str) -> str:
        return f"{self.name}/{name}" if self.name else name


class _OpenScopes(threading.local):
    def __init__(self) -> None:
        self.current = VariableScope(False)
        self.entries: Counter[str] = Counter()  # how often each scope has been entered, to make default names unique


class _SharedVariables(dict[str, Any]):
    """The variables that `get_variable` has made, by name: whole ones, partitioned ones and their parts."""


@export("get_variable_scope")
def get_variable_scope() -> VariableScope:
    """This thread's current variable scope."""
    return of_graph(_OpenScopes).current


# Scopes


@export("variable_scope")
class variable_scope:
    """A context that prefixes the names given to `get_variable`, and sets its defaults. It yields a VariableScope.

    A name opens a scope within the current one, and inherits its `reuse`. A VariableScope is entered again as it was.
    """

    def __init__(
        self,
        name_or_scope: str | VariableScope | None,
        default_name: str | None = None,
        values: Iterable[Any] | None = None,
        initializer: Any = None,
        regularizer: Any = None,
        caching_device: Any = None,
        partitioner: Any = None,
        custom_getter: Getter | None = None,
        reuse: Any = None,
        dtype: Any = None,
        use_resource: bool | None = None,
        constraint: Any = None,
        auxiliary_name_scope: bool = True,
    ) -> None:
        if name_or_scope is None and default_name is None:
            raise TypeError("If default_name is None then name_or_scope is required")
        if reuse not in (True, False, None, AUTO_REUSE):
            raise ValueError("The reuse parameter must be True or False or None.")
        if not isinstance(auxiliary_name_scope, bool):
            raise TypeError(f"auxiliary_name_scope must be True or False, not {auxiliary_name_scope!r}")
        given = (initializer, regularizer, caching_device, partitioner, custom_getter, dtype, use_resource, constraint)
        self._settings: dict[str, Any] = {key: value for key, value in zip(_DEFAULTS, given) if value is not None}
        self._target, self._default_name, self._values = name_or_scope, default_name, list(values or ())
        self._reuse, self._names_ops = reuse, auxiliary_name_scope
        self._entries: list[tuple[_Entry, ExitStack]] = []

    def __enter__(self) -> VariableScope:
        target = self._target
        if target is None and self._reuse:
            raise ValueError("reuse=True cannot be used without a name_or_scope")
        if not isinstance(target, str | VariableScope | None):
            raise TypeError(f"VariableScope: name_or_scope must be a string or VariableScope, not {target!r}")
        with ExitStack() as stack:
            graph = graph_of(self._values)
            if graph is not get_default_graph():
                stack.enter_context(graph.as_default())
            label = target.name.rpartition("/")[2] if isinstance(target, VariableScope) else target
            label = self._default_name if label is None else label
            if label and self._names_ops:
                stack.enter_context(name_scope(label))
            scope = self._new_scope()
            self._entries.append((_Entry(scope, is_jump=isinstance(target, VariableScope)), stack.pop_all()))
        return scope

    def __exit__(self, *exception: object) -> None:
        entry, stack = self._entries.pop()
        with stack:
            entry.leave()

    def _new_scope(self) -> VariableScope:
        target, outer = self._target, get_variable_scope()
        scope = copy.copy(target if isinstance(target, VariableScope) else outer)
        if not isinstance(target, VariableScope):
            scope.name = outer._qualified(self._default_name or "" if target is None else target)
            if target is None:
                scope.name = _unused(scope.name)
            prefix = "" if target == "" and self._names_ops else get_default_graph().get_name_scope()
            scope.original_name_scope = prefix and f"{prefix}/"
        scope.reuse = self._reuse or scope.reuse
        inherited, getter = scope.custom_getter, self._settings.get("custom_getter")
        vars(scope).update(self._settings)
        if inherited and getter:
            scope.custom_getter = lambda last, *a, **k: getter(functools.partial(inherited, last), *a, **k)
        return scope


def _unused(name: str) -> str:
    entries, candidate, suffix = of_graph(_OpenScopes).entries, name, 0
    while entries[candidate]:
        suffix += 1
        candidate = f"{name}_{suffix}"
    return candidate


class _Entry:
    """Makes a scope the current one until `leave`.

    It is no generator, since Python closes one that it collects, and a program may call `__enter__` and keep nothing.
    """

    def __init__(self, scope: VariableScope, is_jump: bool) -> None:
        self._scopes = scopes = of_graph(_OpenScopes)
        scopes.entries[scope.name] += 1
        self._outer, self._entries_before = scopes.current, scopes.entries.copy() if is_jump else None
        self._scope = scopes.current = scope

    def leave(self) -> None:
        """Default names start again at each entry to a scope, so that reusing it finds the same inner scopes."""
        scopes, own = self._scopes, self._scope.name
        if scopes.current is not self._scope:
            raise RuntimeError(f"Improper nesting of variable_scope: {own!r} is left within {scopes.current.name!r}")
        scopes.current = self._outer
        if self._entries_before is not None:
            scopes.entries = self._entries_before
        else:
            for name in [name for name in scopes.entries if name.startswith(f"{own}/")]:
                del scopes.entries[name]


def _pure_variable_scope(
    name_or_scope: Any, reuse: Any = None, *args: Any, old_name_scope: str | None = None, **kwargs: Any
) -> variable_scope:
    """A variable scope that leaves the names of ops alone. Further arguments are `variable_scope`'s defaults."""
    kwargs = {"dtype": dtypes.float32, **kwargs, "reuse": reuse, "auxiliary_name_scope": False}
    scope = variable_scope(name_or_scope, None, None, *args, **kwargs)
    if isinstance(name_or_scope, str):
        scope._settings["original_name_scope"] = old_name_scope or name_or_scope
    return scope


@export("variable_op_scope")
def variable_op_scope(
    values: Iterable[Any], name_or_scope: Any, default_name: str | None = None, *args: Any, **kwargs: Any
) -> AbstractContextManager[VariableScope]:
    """The old spelling of `variable_scope`."""
    return variable_scope(name_or_scope, default_name, values, *args, **kwargs)


# Variables


@export("no_regularizer")
def no_regularizer(_: Any) -> None:
    """A regularizer that adds no loss, to switch off that of the scope."""


@export("get_variable")
def get_variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    custom_getter: Getter | None = None,
    constraint: Any = None,
    synchronization: Any = VariableSynchronization.AUTO,
    aggregation: Any = VariableAggregation.NONE,
) -> Any:
    """The variable with this name in the current variable scope: a new one, or the existing one if the scope reuses."""
    scope = get_variable_scope()
    if not isinstance(name, str):
        raise TypeError(f"The name of a variable must be a string, not {name!r}")
    given = (initializer, regularizer, caching_device, partitioner, custom_getter, dtype, use_resource, constraint)
    settings: dict[str, Any] = {key: getattr(scope, key) if x is None else x for key, x in zip(_DEFAULTS, given)}
    settings["dtype"] = as_dtype(settings["dtype"]).base_dtype
    getter = settings.pop("custom_getter")
    if getter is not None and not callable(getter):
        raise ValueError(f"Passed a custom_getter which is not callable: {getter!r}")
    if trainable is None:
        trainable = synchronization is not VariableSynchronization.ON_READ
    settings |= {"name": scope._qualified(name), "shape": shape, "reuse": scope.reuse, "trainable": trainable}
    settings |= {"collections": collections, "validate_shape": validate_shape}
    settings |= {"synchronization": synchronization, "aggregation": aggregation}
    with name_scope(None):
        if dtype is not None and initializer is not None and not callable(initializer):
            found = convert_to_tensor(initializer).dtype.base_dtype
            if found is not settings["dtype"]:
                raise ValueError(f"Initializer type '{found!r}' and explicit dtype '{dtype!r}' don't match.")
        if getter is None:
            return _find_or_make(**settings)
        # Getters that were written before there were constraints do not take one.
        if settings["constraint"] is None and not _takes(getter, "constraint"):
            del settings["constraint"]
        return getter(_find_or_make, **settings)


@export("get_local_variable")
@functools.wraps(get_variable, assigned=())
def get_local_variable(*args: Any, **kwargs: Any) -> Any:
    """`get_variable` for a local variable, which is never trainable."""
    arguments = inspect.signature(get_variable).bind(*args, **kwargs).arguments
    collections = [*(arguments.get("collections") or ()), GraphKeys.LOCAL_VARIABLES]
    arguments.update(trainable=False, collections=collections)
    return get_variable(**arguments)


def _takes(function: Callable[..., Any], keyword: str) -> bool:
    return any(p.name == keyword or p.kind is p.VAR_KEYWORD for p in inspect.signature(function).parameters.values())


def _needs_arguments(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind()
    except TypeError:
        return True
    return False


def _find_or_make(
    name: str,
    shape: Any = None,
    dtype: Any = dtypes.float32,
    initializer: Any = None,
    regularizer: Any = None,
    reuse: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    validate_shape: bool = True,
    **options: Any,
) -> Any:
    """The getter that a custom getter is given."""
    options |= {"regularizer": regularizer, "trainable": trainable, "collections": collections}
    options |= {"caching_device": caching_device, "validate_shape": validate_shape}
    dtype, known = as_dtype(dtype).base_dtype, of_graph(_SharedVariables).get(name)
    is_cut = partitioner is not None and TensorShape(shape).rank != 0
    if is_cut or (reuse and isinstance(known, PartitionedVariable)):
        return _find_or_make_parts(name, TensorShape(shape), dtype, initializer, reuse, partitioner, **options)
    if isinstance(known, PartitionedVariable):
        raise ValueError(f"No partitioner was provided, but a partitioned version of {name} exists. Is reuse meant?")
    return _find_or_make_whole(name, shape, dtype, initializer, reuse, **options)


def _find_or_make_whole(
    name: str,
    shape: Any,
    dtype: DType,
    initializer: Any,
    reuse: Any,
    regularizer: Any,
    partition_info: PartitionInfo | None = None,
    **options: Any,
) -> Variable:
    is_value = initializer is not None and not callable(initializer)
    if is_value and shape is not None:
        raise ValueError("If initializer is a constant, do not specify shape.")
    shared, shape = of_graph(_SharedVariables), TensorShape(shape)
    if name in shared:
        return _reused(shared[name], name, shape, None if is_value else dtype, reuse)
    _check_may_make(name, reuse)
    if not is_value:
        initializer = _bound(initializer, name, shape, dtype, partition_info)
    # A value, or a function that is told neither a shape nor a dtype, decides the dtype itself.
    imposed = dtype if shape.is_fully_defined() else None
    variable = shared[name] = Variable(initializer, name=name, dtype=imposed, **options)
    if regularizer:
        with init_scope(), get_default_graph().colocate_with(variable), name_scope(f"{name}/Regularizer/"):
            loss = regularizer(variable)
        if loss is not None:
            add_to_collection(GraphKeys.REGULARIZATION_LOSSES, loss)
    return variable


def _find_or_make_parts(
    name: str, shape: TensorShape, dtype: DType, initializer: Any, reuse: Any, partitioner: Any, **options: Any
) -> PartitionedVariable:
    shared = of_graph(_SharedVariables)
    if name in shared and not isinstance(shared[name], PartitionedVariable):
        raise ValueError(f"A partitioner was provided, but an unpartitioned version of {name} exists")
    if is_value := initializer is not None and not callable(initializer):
        initializer = convert_to_tensor(initializer, preferred_dtype=dtype)
        shape, dtype = shape.merge_with(initializer.shape), initializer.dtype.base_dtype
    if name in shared:
        known = _reused(shared[name], name, shape, dtype, reuse)
        counts = known._partitions if partitioner is None else ask_partitioner(partitioner, name, known.shape, dtype)
        if counts != known._partitions:
            raise ValueError(
                f"Trying to reuse partitioned variable {name}, but specified partitions {counts} "
                f"and found partitions {known._partitions}."
            )
        return known
    _check_may_make(name, reuse)
    counts, parts = ask_partitioner(partitioner, name, shape, dtype), []
    for i, place in enumerate(cut(name, shape.as_list(), counts)):
        own, start, sizes = f"{name}/part_{i}", initializer, place.var_shape
        if is_value:
            with name_scope(f"{own}/PartitionedInitializer"):
                start, sizes = arrays.slice(initializer, place.var_offset, place.var_shape), None
        info = PartitionInfo(place.full_shape, place.var_offset)
        with name_scope(None):
            parts.append(_find_or_make_whole(own, sizes, dtype, start, reuse, partition_info=info, **options))
        parts[-1]._set_save_slice_info(place)
    shared[name] = PartitionedVariable(name, shape, dtype, parts, counts)
    return shared[name]


@export("create_partitioned_variables")
def create_partitioned_variables(
    shape: Any,
    slicing: Any,
    initializer: Any,
    dtype: Any = dtypes.float32,
    trainable: bool = True,
    collections: Any = None,
    name: str | None = None,
    reuse: Any = None,
) -> list[Variable]:
    """The parts of a variable that has `slicing[i]` of them along axis `i`."""
    with variable_scope(name, "PartitionedVariable", reuse=reuse) as scope:
        options = {"trainable": trainable, "collections": collections, "regularizer": scope.regularizer}
        sizes, dtype = TensorShape(shape), as_dtype(dtype).base_dtype
        return list(
            _find_or_make_parts(scope.name, sizes, dtype, initializer, scope.reuse, lambda **_: slicing, **options)
        )


def _check_may_make(name: str, reuse: Any) -> None:
    if reuse and reuse is not AUTO_REUSE:
        raise ValueError(
            f"Variable {name} does not exist, or was not created with tf.get_variable(). "
            "Did you mean to set reuse=tf.AUTO_REUSE in VarScope?"
        )


def shared_variables() -> dict[str, Any]:
    """What `get_variable` has made in the default graph, by name."""
    return dict(of_graph(_SharedVariables))


def _reused(variable: Any, name: str, shape: TensorShape, dtype: DType | None, reuse: Any) -> Any:
    if not reuse:
        raise ValueError(
            f"Variable {name} already exists, disallowed. "
            f"Did you mean to set reuse=True or reuse=tf.AUTO_REUSE in VarScope?\n{made_at(parts_of(variable)[0].op)}"
        )
    if not shape.is_compatible_with(variable.shape):
        raise ValueError(
            f"Trying to share variable {name}, but specified shape {shape} and found shape {variable.shape}."
        )
    if dtype not in (None, variable.dtype.base_dtype):
        raise ValueError(
            f"Trying to share variable {name}, but specified dtype {dtype.name} and found dtype {variable.dtype.name}."
        )
    return variable


def _bound(
    initializer: Any, name: str, shape: TensorShape, dtype: DType, partition_info: PartitionInfo | None
) -> Callable[[], Any]:
    """A function without arguments that makes the initial value."""
    if isinstance(initializer, type):
        initializer = initializer()
    if not shape.is_fully_defined():
        if initializer is None or _needs_arguments(initializer):
            raise ValueError(f"Shape of a new variable ({name}) must be fully defined, but instead was {shape}.")
        return initializer
    if initializer is None and not dtype.is_floating:
        return lambda: constant([], dtype, shape, "zeros")
    if initializer is None:
        initializer = glorot_uniform_initializer()
    extra = {"partition_info": partition_info} if _takes(initializer, "partition_info") else {}
    return lambda: initializer(shape.as_list(), dtype=dtype, **extra)


export_names(__name__, "AUTO_REUSE", "")
export_names(
    __name__, "_PartitionInfo=PartitionInfo _pure_variable_scope variable=Variable", "python.ops.variable_scope"
)
