"""Evaluations as they are kept: summaries in a folder's event files."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.formats import messages


def write_results(folder: str, results: Mapping[str, Any], checkpoint_path: str | None) -> None:
    summary = messages.Summary()
    for key, value in results.items():
        if key == tf.GraphKeys.GLOBAL_STEP:
            continue
        if isinstance(value, bytes):  # a metric may be a serialized summary
            try:
                parts = messages.Summary.FromString(value).value
            except DecodeError:
                continue
            for number, part in enumerate(parts):
                part.tag = f"{key}/{number}"
            summary.value.extend(parts)
        elif isinstance(value, np.ndarray):
            summary.value.add(tag=key, node_name=key, tensor=tf.make_tensor_proto(value))
        elif isinstance(value, int | float | np.integer | np.floating):
            summary.value.add(tag=key, simple_value=float(value))
    if checkpoint_path:
        text = summary.value.add(tag="checkpoint_path", tensor=tf.make_tensor_proto(checkpoint_path))
        text.metadata.plugin_data.plugin_name = "text"
    writer = tf.summary.FileWriterCache.get(folder)
    writer.add_summary(summary, results[tf.GraphKeys.GLOBAL_STEP])
    writer.flush()


def results_in(files: Iterable[str]) -> dict[int, dict[str, float]]:
    """The scalars of each evaluated step, in the order of the steps."""
    found: dict[int, dict[str, float]] = defaultdict(dict)
    for file in files:
        for event in tf.train.summary_iterator(file):
            for value in event.summary.value:
                if value.HasField("simple_value"):
                    found[event.step][value.tag] = value.simple_value
    return dict(sorted(found.items()))


@export("contrib.estimator.read_eval_metrics")
def read_eval_metrics(eval_dir: str) -> dict[int, dict[str, float]]:
    """The scalars of each step that has been evaluated into this folder."""
    names = tf.gfile.ListDirectory(eval_dir) if tf.gfile.Exists(eval_dir) else []
    return results_in(os.path.join(eval_dir, name) for name in names if name.startswith("events.out.tfevents."))
