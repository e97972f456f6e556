"""`tf.Variable`."""

from __future__ import annotations

import enum
import inspect
from collections.abc import Callable
from typing import Any

from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor, register_tensor_conversion_function
from fuseflow.frontend.graph.default_session import Session, run_in_session
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.scopes import colocate_with, device, get_default_graph, graph_of, init_scope, name_scope
from fuseflow.frontend.graph.tensor import Operand, Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import identity
from fuseflow.frontend.variables import updates
from fuseflow.frontend.variables.creators import of_graph, resource_variables_enabled, through_creators
from fuseflow.frontend.variables.initial_values import initialized_value, without_uninitialised_reads
from fuseflow.frontend.variables.save_slices import SaveSliceInfo


@export("VariableSynchronization")
class VariableSynchronization(enum.Enum):
    """When the replicas of a variable are brought into step. With one replica they always are."""

    AUTO = 0
    NONE = 1
    ON_WRITE = 2
    ON_READ = 3


@export("VariableAggregation")
class VariableAggregation(enum.Enum):
    """How the updates of several replicas combine."""

    NONE = 0
    SUM = 1
    MEAN = 2
    ONLY_FIRST_REPLICA = 3


def _row_method(scatter: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def method(self: Variable, sparse_delta: Any, use_locking: bool = False, name: str | None = None) -> Tensor:
        if not isinstance(sparse_delta, IndexedSlices):
            raise TypeError(f"sparse_delta is not IndexedSlices: {sparse_delta!r}")
        return scatter(self, sparse_delta.indices, sparse_delta.values, use_locking, name)

    method.__doc__ = scatter.__doc__
    return method


def _element_method(scatter: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def method(self: Variable, indices: Any, updates: Any, name: str | None = None) -> Tensor:
        return scatter(self, indices, updates, True, name)

    method.__doc__ = scatter.__doc__
    return method


class VariableMetaclass(type):
    """Sends `tf.Variable(...)` through the open creators. A subclass is made directly."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        make = super().__call__
        if cls is not Variable or (create := through_creators(make)) is make:
            return make(*args, **kwargs)
        arguments = inspect.signature(Variable.__init__).bind(None, *args, **kwargs)
        arguments.apply_defaults()
        return create(**{name: value for name, value in arguments.arguments.items() if name != "self"})


@export("Variable")
class Variable(Operand, metaclass=VariableMetaclass):
    """A tensor whose value each session keeps between runs. `caching_device` is only a hint."""

    SaveSliceInfo = SaveSliceInfo
    _save_slice_info: Any = None

    def __init__(
        self,
        initial_value: Any = None,
        trainable: bool | None = None,
        collections: Any = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        expected_shape: Any = None,
        import_scope: str | None = None,
        constraint: Callable[[Any], Any] | None = None,
        use_resource: bool | None = None,
        synchronization: Any = VariableSynchronization.AUTO,
        aggregation: Any = VariableAggregation.NONE,
        shape: Any = None,
    ) -> None:
        if variable_def is not None:
            if initial_value is not None:
                raise ValueError("variable_def and initial_value are mutually exclusive.")
            self._adopt(variable_def, f"{import_scope}/" if import_scope else "")
            return
        if initial_value is None:
            raise ValueError("initial_value must be specified.")
        if collections is None:
            collections = [GraphKeys.GLOBAL_VARIABLES]
        if not isinstance(collections, list | tuple | set):
            raise ValueError(f"The collections of a Variable must be a list, tuple, or set, not {collections!r}")
        if constraint is not None and not callable(constraint):
            raise ValueError("The `constraint` argument must be a callable.")
        self.synchronization = VariableSynchronization(synchronization or 0)
        self.aggregation = VariableAggregation(aggregation or 0)
        self.trainable = self.synchronization is not VariableSynchronization.ON_READ if trainable is None else trainable
        self.constraint = constraint
        self._use_resource = use_resource = _makes_resources() if use_resource is None else bool(use_resource)

        graph = graph_of([initial_value])
        with graph.as_default(), init_scope(), name_scope(name, "Variable") as scope:
            version = graph.version
            self.initial_value = initial = _initial_tensor(initial_value, dtype, scope)
            if shape is None:
                shape = initial.shape if validate_shape or use_resource else None
                if validate_shape and not use_resource and not initial.shape.is_fully_defined():
                    raise ValueError(f"initial_value must have a shape specified: {initial}")
            attrs: dict[str, Any] = {"shape": TensorShape(shape), "dtype": initial.dtype.base_dtype}
            self._variable = make_op("VariableV2", [], scope, _is_resource=self._use_resource, **attrs)
            of_graph(_Owners)[self._variable] = self
            graph._colocate_latest(self.op, f"{scope}Initializer/", version)
            self.shape.assert_is_compatible_with(initial.shape)
            value = without_uninitialised_reads(initial, self.op.name)
            validate_shape = validate_shape and self.shape.is_fully_defined()
            self.initializer = updates.assign(self._variable, value, validate_shape).op
            with colocate_with(self.op):
                self._snapshot = identity(self._variable, "read")
        trained = [GraphKeys.TRAINABLE_VARIABLES] if self.trainable else []
        graph.add_to_collections([*collections, *trained], self)

    def _adopt(self, proto: Any, prefix: str) -> None:
        """Stands for the ops of the default graph that a VariableDef names."""
        graph = get_default_graph()
        self._variable = graph.get_tensor_by_name(prefix + proto.variable_name)
        if self.op.type != "VariableV2" and not self.op.definition.is_foreign:
            raise ValueError(f"The variable_def names {self.name}, which is not a variable")
        of_graph(_Owners).setdefault(self._variable, self)
        self.initializer = graph.get_operation_by_name(prefix + proto.initializer_name)
        self._snapshot = graph.get_tensor_by_name(prefix + (proto.snapshot_name or proto.variable_name))
        if proto.initial_value_name:
            self.initial_value = graph.get_tensor_by_name(prefix + proto.initial_value_name)
        elif len(self.initializer.inputs) == 2:
            self.initial_value = self.initializer.inputs[1]
        self.trainable, self.constraint, self._use_resource = proto.trainable, None, proto.is_resource
        self.synchronization = VariableSynchronization(proto.synchronization)
        self.aggregation = VariableAggregation(proto.aggregation)
        if proto.HasField("save_slice_info_def"):
            self._save_slice_info = SaveSliceInfo(save_slice_info_def=proto.save_slice_info_def, import_scope=prefix)

    @staticmethod
    def from_proto(variable_def: Any, import_scope: str | None = None) -> Variable:
        """The variable whose ops a VariableDef names within `import_scope` of the default graph."""
        return Variable(variable_def=variable_def, import_scope=import_scope)

    def to_proto(self, export_scope: str | None = None) -> Any:
        """The VariableDef, with names relative to `export_scope`. None if the variable is outside that scope."""
        prefix = f"{export_scope.rstrip('/')}/" if export_scope else ""
        if not self.name.startswith(prefix):
            return None
        initial = getattr(self, "initial_value", None)
        proto = messages.VariableDef(
            variable_name=self.name.removeprefix(prefix),
            initializer_name=self.initializer.name.removeprefix(prefix),
            snapshot_name=self._snapshot.name.removeprefix(prefix),
            initial_value_name=initial.name[len(prefix) :]
            if initial is not None and initial.name.startswith(prefix)
            else "",
            is_resource=self.op.type == "VarHandleOp",
            trainable=bool(self.trainable),
            synchronization=self.synchronization.value,
            aggregation=self.aggregation.value,
        )
        if place := self._save_slice_info and self._save_slice_info.to_proto(export_scope):
            proto.save_slice_info_def.CopyFrom(place)
        return proto

    def _set_save_slice_info(self, save_slice_info: Any) -> None:
        self._save_slice_info = save_slice_info

    def _get_save_slice_info(self) -> Any:
        return self._save_slice_info

    @property
    def op(self) -> Operation:
        return self._variable.op

    @property
    def graph(self) -> Graph:
        return self._variable.graph

    @property
    def name(self) -> str:
        return self._variable.name

    @property
    def device(self) -> str:
        return self._variable.device

    @property
    def dtype(self) -> DType:
        return self._variable.dtype.base_dtype if self._use_resource else self._variable.dtype

    @property
    def shape(self) -> TensorShape:
        return self.get_shape()

    def get_shape(self) -> TensorShape:
        return self._variable.shape

    def set_shape(self, shape: Any) -> None:
        """Adds to what is known of the shape."""
        self._variable.set_shape(shape)
        self._snapshot.set_shape(shape)

    @property
    def handle(self) -> Tensor:
        """What the raw ops on a resource variable take."""
        if not self._use_resource:
            raise AttributeError(f"{self.name} has no handle, since it is not a resource variable")
        return self._variable

    @property
    def _shared_name(self) -> str:
        return self.op.name

    @property
    def _shape_may_change(self) -> bool:
        return self._use_resource and not self.shape.is_fully_defined()

    def _as_graph_element(self) -> Tensor:
        return self._variable

    _gradient_target = _ref = _as_graph_element

    def __repr__(self) -> str:
        return f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}>"

    # Reading

    def value(self) -> Tensor:
        """The tensor that stands for this variable as an op's input. That of a resource variable is a new read.

        So is that of a variable whose shape may change: code that grows one copies this into the new value.
        """
        if self._use_resource:
            return identity(self._variable, "ReadVariableOp")
        return self._snapshot if self.op.attrs.get("shape", self.shape).is_fully_defined() else self.read_value()

    def read_value(self) -> Tensor:
        """The value at this point: after the current control dependencies, and unchanged by later updates."""
        return identity(self._variable, "read")

    def initialized_value(self) -> Tensor:
        """The variable's value, or its initial value if it has none yet."""
        with self.graph.control_dependencies(None):
            return initialized_value(self._variable, initializer=self.initializer)

    def sparse_read(self, indices: Any, name: str | None = None) -> Tensor:
        """The rows `indices` of the variable."""
        return arrays.gather(self, indices, name=name)

    def gather_nd(self, indices: Any, name: str | None = None) -> Tensor:
        """The slices of the variable that the rows of `indices` name."""
        return arrays.gather_nd(self, indices, name)

    def eval(self, session: Session | None = None) -> Any:
        """The variable's value in `session` or the default session."""
        return run_in_session(self._variable, None, session)

    # Writing

    def load(self, value: Any, session: Session | None = None) -> None:
        """Sets the variable's value in `session` or the default session, without adding an op to the graph."""
        run_in_session(self.initializer, {self.initializer.inputs[1]: value}, session)

    def assign(self, value: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True) -> Any:
        """An update that sets the variable. It gives the new value, or with `read_value=False` only the op."""
        update = updates.assign(self, value, use_locking=use_locking, name=name)
        return update if read_value else update.op

    def assign_add(
        self, delta: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
    ) -> Any:
        """An update that adds to the variable."""
        update = updates.assign_add(self, delta, use_locking, name)
        return update if read_value else update.op

    def assign_sub(
        self, delta: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
    ) -> Any:
        """An update that subtracts from the variable."""
        update = updates.assign_sub(self, delta, use_locking, name)
        return update if read_value else update.op

    def count_up_to(self, limit: int) -> Tensor:
        """The variable's value, which then grows by one. At `limit` it raises OutOfRangeError."""
        return updates.count_up_to(self, limit)

    def _after(self, update: Tensor) -> Variable:
        return _UpdatedVariable(self, update)

    _strided_slice_assign = updates.strided_slice_assign
    batch_scatter_update = _row_method(updates.batch_scatter_update)
    scatter_update = _row_method(updates.scatter_update)
    scatter_add = _row_method(updates.scatter_add)
    scatter_sub = _row_method(updates.scatter_sub)
    scatter_mul = _row_method(updates.scatter_mul)
    scatter_div = _row_method(updates.scatter_div)
    scatter_min = _row_method(updates.scatter_min)
    scatter_max = _row_method(updates.scatter_max)
    scatter_nd_update = _element_method(updates.scatter_nd_update)
    scatter_nd_add = _element_method(updates.scatter_nd_add)
    scatter_nd_sub = _element_method(updates.scatter_nd_sub)


class _UpdatedVariable(Variable):
    """What an update of a resource variable gives: that variable, to be read or changed once the update is done.

    Its name, op and graph element are the update's. A read is of the variable itself, so gradients reach that.
    """

    def __init__(self, variable: Variable, update: Tensor) -> None:
        vars(self).update(vars(variable))
        self._variable, self._source = update, variable._gradient_target()

    def read_value(self) -> Tensor:
        with self.graph.control_dependencies([self._variable]):
            return identity(self._source, "ReadVariableOp")

    def get_shape(self) -> TensorShape:
        return self._source.shape

    value = read_value

    def _gradient_target(self) -> Tensor:
        return self._source


class _Owners(dict[Tensor, Variable]):
    """The variables of a graph, in a collection or not, by the outputs of their ops."""


def variable_of(tensor: Tensor) -> Variable | None:
    """The variable of the default graph whose op, or whose one shared read, gives this tensor."""
    owners = of_graph(_Owners)
    if tensor.op.type != "Identity":
        return owners.get(tensor)
    owner = owners.get(tensor.op.inputs[0])
    return owner if owner is not None and owner._snapshot is tensor else None


def _makes_resources() -> bool:
    from fuseflow.frontend.variables.sharing import get_variable_scope  # which imports this module

    of_scope = get_variable_scope().use_resource
    return resource_variables_enabled() if of_scope is None else bool(of_scope)


def _initial_tensor(initial_value: Any, dtype: Any, scope: str) -> Tensor:
    if callable(initial_value):
        with name_scope("Initializer"), device(None):
            tensor = convert_to_tensor(initial_value(), dtype, "initial_value")
    else:
        tensor = convert_to_tensor(initial_value, dtype, "initial_value")
    if tensor.op.block is not None:
        raise ValueError(
            f"Initializer for variable {scope} is from inside a control-flow construct, such as a loop or "
            "conditional. Pass a function that makes the initial value instead."
        )
    return tensor


def _variable_to_tensor(value: Variable, dtype: Any = None, name: str | None = None, as_ref: bool = False) -> Tensor:
    return value._variable if as_ref else value.value() if value._use_resource else value._snapshot


register_tensor_conversion_function(Variable, _variable_to_tensor)
