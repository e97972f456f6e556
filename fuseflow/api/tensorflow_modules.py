"""What each `tensorflow.…` module is in fuseflow: a public module, or a view of some for an internal one."""

from __future__ import annotations

import contextlib
import functools
import importlib
from types import ModuleType
from typing import Any

import fuseflow
from fuseflow.api.namespaces import lacking

# TensorFlow's internal modules that programs import, by package. Each line has some modules, and then the modules of
# fuseflow in which their names are looked up, in order. "." is the top level.
_INTERNAL = {
    "core.example": {"example_pb2 feature_pb2": "formats.messages"},
    "core.framework": {
        "attr_value_pb2 function_pb2 graph_pb2 node_def_pb2 op_def_pb2 summary_pb2 tensor_pb2 tensor_shape_pb2"
        " variable_pb2 versions_pb2": "formats.messages",
        "types_pb2": "libraries.internals.data_types",
    },
    "core.protobuf": {"config_pb2": "runtime.config .", "meta_graph_pb2 saved_model_pb2 saver_pb2": "formats.messages"},
    "core.util": {"event_pb2": "formats.messages"},
    "python.client": {
        "device_lib": "libraries.internals.device_lib", "session": ".", "timeline": "tools.inspection.timeline",
    },
    "python.data.ops": {"dataset_ops iterator_ops readers": "data"},
    "python.framework": {
        "constant_op device importer ops random_seed sparse_tensor": ".",
        "dtypes": "dtypes",
        "errors errors_impl": "errors",
        "graph_io": "io",
        "graph_util graph_util_impl": "graph_util",
        "tensor_shape": "frontend.graph.tensor_shape",
        "tensor_util": "libraries.internals.tensor_util",
    },
    "python.layers": {"base convolutional core layers normalization pooling": "layers"},
    "python.lib.io": {"python_io tf_record": "python_io"},
    "python.ops": {
        "array_ops check_ops clip_ops control_flow_ops custom_gradient data_flow_ops functional_ops gen_array_ops"
        " gradients gradients_impl io_ops logging_ops map_fn parsing_ops random_ops script_ops sparse_ops standard_ops"
        " state_ops string_ops template tensor_array_ops variables": ".",
        "embedding_ops nn nn_impl nn_ops": "nn",
        "gen_audio_ops": "frontend.ops.audio",
        "gen_math_ops math_ops special_math_ops": "math .",
        "image_ops image_ops_impl": "image",
        "init_ops": "frontend.variables.initializers",
        "linalg_ops": "linalg .",
        "lookup_ops": "frontend.inputs.tables",
        "metrics": "metrics",
        "rnn": "nn contrib.rnn",
        "rnn_cell rnn_cell_impl": "nn.rnn_cell",
        "variable_scope": "frontend.variables.sharing .",
    },
    "python.ops.losses": {"losses losses_impl": "losses"},
    "python.platform": {
        "app": "app", "flags": "flags", "gfile": "gfile", "googletest test": "test", "tf_logging": "logging",
    },
    "python.saved_model": {
        name: f"saved_model.{name}"
        for name in (
            "builder", "constants", "loader", "signature_constants", "signature_def_utils", "tag_constants", "utils",
        )
    },
    "python.summary": {"summary": "summary", "summary_iterator": "train"},
    "python.summary.writer": {"writer writer_cache": "summary"},
    "python.training": {
        "adadelta adagrad adam basic_session_run_hooks checkpoint_management checkpoint_utils coordinator device_setter"
        " ftrl gradient_descent input learning_rate_decay momentum monitored_session optimizer queue_runner rmsprop"
        " saver server_lib session_manager session_run_hook supervisor training training_util": "train",
        "moving_averages": "frontend.train.moving_averages",
        "slot_creator": "frontend.train.slots",
    },
    # Programs import `deprecation` to switch its warnings off, and fuseflow gives none.
    "python.util": {"compat": "compat", "deprecation": "", "nest": "contrib.framework.nest"},
}  # fmt: skip

SOURCES = {
    f"tensorflow.{package}.{module}": sources.split()
    for package, lines in _INTERNAL.items()
    for modules, sources in lines.items()
    for module in modules.split()
}
_PACKAGES = {name.rsplit(".", depth)[0] for name in SOURCES for depth in range(1, name.count("."))}


class _View(ModuleType):
    """An internal module or package of TensorFlow."""

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__"):
            if (inner := f"{self.__name__}.{name}") in SOURCES or inner in _PACKAGES:
                return _view(inner)
            for source in SOURCES.get(self.__name__, ()):
                with contextlib.suppress(AttributeError):
                    return getattr(source_module(source), name)
        raise lacking(self.__name__, name)

    @property
    def __all__(self) -> list[str]:
        return [
            name for source in SOURCES.get(self.__name__, ()) for name in dir(source_module(source)) if name[0] != "_"
        ]


@functools.cache
def _view(name: str) -> ModuleType:
    return _View(name)


def source_module(path: str) -> Any:
    """The module at a dotted path below fuseflow."""
    module: Any = fuseflow
    for part in filter(None, path.split(".")):
        module = getattr(module, part, None) or importlib.import_module(f"{module.__name__}.{part}")
    return module


def find_module(name: str) -> ModuleType:
    """The module that `import name` gives, where `name` is `tensorflow` or begins with `tensorflow.`."""
    if name in SOURCES or name in _PACKAGES:
        return _view(name)
    parent, _, last = name.rpartition(".")
    if not parent:
        return fuseflow
    package = find_module(parent)
    found = getattr(package, last, None) if isinstance(package, _View) or last in dir(package) else None
    if not isinstance(found, ModuleType):
        raise ModuleNotFoundError(f"No module named {name!r}: fuseflow lacks it", name=name)
    return found
