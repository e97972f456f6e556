"""Takes parts of `tf.contrib` from Google's `tf-slim` package, to which they moved when `contrib` was dropped.

Its modules are loaded apart from `sys.modules`, with an `import` of their own. To them `tensorflow` is fuseflow, even
in a program that imports the real one, and the layers and `arg_scope` of `tf_slim` are those of `tf.contrib`. So
`slim.arg_scope([slim.conv2d])` reaches into `slim.nets`. A program's own `import tf_slim` gets the package unchanged.
"""

from __future__ import annotations

import builtins
import functools
import importlib.util
import os
from collections.abc import Sequence
from types import ModuleType, SimpleNamespace
from typing import Any

import fuseflow
from fuseflow.api.tensorflow_modules import find_module
from fuseflow.exports import export_names

# The modules in whose place those that are loaded get ours.
_REPLACED = {
    "tf_slim.layers": "tensorflow.contrib.layers",
    "tf_slim.layers.initializers": "tensorflow.contrib.layers.initializers",
    "tf_slim.layers.layers": "tensorflow.contrib.layers",
    "tf_slim.layers.regularizers": "tensorflow.contrib.layers.regularizers",
    "tf_slim.layers.utils": "tensorflow.contrib.layers.utils",
    "tf_slim.ops.arg_scope": "tensorflow.contrib.framework",
    "tf_slim.ops.variables": "tensorflow.contrib.framework",
}


def _folder() -> str:
    spec = importlib.util.find_spec("tf_slim")
    if spec is None or spec.origin is None:
        raise ImportError("This part of tf.contrib is in the package tf-slim: pip install tf-slim", name="tf_slim")
    return os.path.dirname(spec.origin)


def _file_of(name: str) -> str:
    return os.path.join(_folder(), *name.split(".")[1:]) + ".py"


@functools.cache
def load(name: str) -> ModuleType:
    """Our copy of a module of the package, such as "tf_slim.nets.vgg"."""
    spec = importlib.util.spec_from_file_location(name, _file_of(name))
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    spec.loader.exec_module(module)
    if name == "tf_slim.layers.layers":  # it names this gradient, which `contrib` registered and it does not
        fuseflow.RegisterGradient("GDNLowerBound")(module.GDN._lower_bound_grad)
    return module


def _member(package: str, name: str) -> Any:
    """What `from package import name` gives."""
    if (path := f"{package}.{name}") in _REPLACED:
        return find_module(_REPLACED[path])
    if os.path.isfile(_file_of(path)):
        return load(path)
    return getattr(find_module(_REPLACED[package]) if package in _REPLACED else load(package), name)


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0) -> Any:
    top = name.partition(".")[0]
    if top == "tensorflow":
        return find_module(name) if fromlist else fuseflow
    if top != "tf_slim":
        return builtins.__import__(name, globals, locals, fromlist, level)
    if fromlist:
        return SimpleNamespace(**{each: _member(name, each) for each in fromlist})
    found = _member(*name.rsplit(".", 1))  # `import a.b.c as c` takes `b.c` of what it is given
    for part in reversed(name.split(".")[1:]):
        found = SimpleNamespace(**{part: found})
    return found


def _take(module: str, names: str, *namespaces: str) -> None:
    export_names(f"tf_slim.{module}", names, *(f"contrib.{space}" for space in namespaces))


for _module, _names in {
    "data.data_decoder": "DataDecoder",
    "data.data_provider": "DataProvider",
    "data.dataset": "Dataset",
    "data.dataset_data_provider": "DatasetDataProvider",
    "data.parallel_reader": "ParallelReader get_data_files parallel_read single_pass_read",
    "data.prefetch_queue": "prefetch_queue",
    "data.tfexample_decoder": "BackupHandler BoundingBox Image ItemHandler ItemHandlerCallback LookupTensor"
    " SparseTensor TFExampleDecoder Tensor",
    "evaluation": "evaluate_once evaluation_loop",
    "learning": "train train_step",
    "model_analyzer": "analyze_ops",
    "nets.alexnet": "alexnet_v2 alexnet_v2_arg_scope trunc_normal",
    "nets.overfeat": "overfeat overfeat_arg_scope trunc_normal",
    "nets.resnet_utils": "Block conv2d_same resnet_arg_scope stack_blocks_dense subsample",
    "nets.vgg": "vgg_16 vgg_19 vgg_a vgg_arg_scope vgg_d vgg_e",
    "queues": "NestedQueueRunnerError QueueRunners",
    "summaries": "add_histogram_summaries add_histogram_summary add_image_summaries add_image_summary"
    " add_scalar_summaries add_scalar_summary add_zero_fraction_summaries add_zero_fraction_summary",
}.items():
    _take(_module, _names, f"slim.{_module.removeprefix('data.')}")
for _net in ("resnet_v1", "resnet_v2"):
    _names = " ".join(_net + ending for ending in ("", "_50", "_101", "_152", "_200", "_block"))
    _take(f"nets.{_net}", f"bottleneck resnet_arg_scope {_names}", f"slim.nets.{_net}")
for _net in ("inception_v1", "inception_v2", "inception_v3"):
    _take(
        f"nets.{_net}", f"{_net} {_net}_arg_scope {_net}_base", "slim.nets.inception", f"slim.python.slim.nets.{_net}"
    )

_STREAMING = """
    accuracy auc concat covariance curve_points dynamic_auc false_negative_rate false_negative_rate_at_thresholds
    false_negatives false_negatives_at_thresholds false_positive_rate false_positive_rate_at_thresholds false_positives
    false_positives_at_thresholds mean mean_absolute_error mean_cosine_distance mean_iou mean_relative_error
    mean_squared_error mean_tensor pearson_correlation percentage_less precision precision_at_thresholds recall
    recall_at_k recall_at_thresholds root_mean_squared_error sensitivity_at_specificity sparse_average_precision_at_k
    sparse_average_precision_at_top_k sparse_precision_at_k sparse_precision_at_top_k sparse_recall_at_k
    specificity_at_sensitivity true_negatives true_negatives_at_thresholds true_positives true_positives_at_thresholds
"""
_take("metrics.metric_ops", " ".join(f"streaming_{name}" for name in _STREAMING.split()), "metrics")
_take(
    "metrics.metric_ops",
    "aggregate_metric_map aggregate_metrics auc_with_confidence_intervals cohen_kappa count precision_at_recall"
    " precision_recall_at_equal_thresholds recall_at_precision sparse_recall_at_top_k",
    "metrics",
)
_take("metrics.classification", "accuracy", "metrics")
_take("metrics.histogram_ops", "auc_using_histogram", "metrics")

_take("training.evaluation", "SummaryAtEndHook evaluate_repeatedly", "training")
_take("training.training", "clip_gradient_norms_fn train", "training")

_take(
    "layers.layers",
    "GDN conv2d_in_plane convolution2d_in_plane dense_to_sparse gdn images_to_sequence legacy_fully_connected"
    " legacy_linear legacy_relu scale_gradient sequence_to_images spatial_softmax",
    "layers",
)
_take("layers.layers", "pool", "slim")
_take("layers.optimizers", "adaptive_clipping_fn", "slim")
_take("layers.rev_block_lib", "RevBlock recompute_grad rev_block", "layers")
_SUMMARIES = "summarize_activation summarize_activations summarize_collection summarize_tensor summarize_tensors"
_take("layers.summaries", _SUMMARIES, "layers", "layers.summaries")
_take("layers.summaries", "summarize_biases summarize_variables summarize_weights", "layers.summaries")
_take(
    "layers.utils",
    "NamedOutputs append_tensor_alias channel_dimension gather_tensors_aliases get_tensor_aliases last_dimension"
    " n_positive_integers static_cond two_element_tuple",
    "layers.utils",
)

_take(
    "losses.loss_ops", "compute_weighted_loss cosine_distance hinge_loss log_loss mean_pairwise_squared_error", "losses"
)
_take(
    "losses.metric_learning",
    "contrastive_loss lifted_struct_loss npairs_loss npairs_loss_multilabel triplet_semihard_loss",
    "losses.metric_learning",
)
_take("ops.variables", "VariableDeviceChooser", "framework")
