"""Writes an Estimator's model for serving."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from typing import Any

import fuseflow as tf
from fuseflow.libraries.estimator.outputs import signatures_of
from fuseflow.libraries.estimator.spec import EstimatorSpec


def versions_in(folder: str) -> list[int]:
    """The exports in a folder, the oldest first. Each is named after its time in seconds."""
    names = (name.rstrip("/") for name in tf.gfile.ListDirectory(folder)) if tf.gfile.IsDirectory(folder) else ()
    return sorted(int(name) for name in names if name.isascii() and name.isdigit() and len(name) == 10)


def export_model(
    session: Any,
    spec: EstimatorSpec,
    receiver: Any,
    checkpoint: str,
    base: str,
    assets_extra: Mapping[str, str],
    as_text: bool,
    strip_default_attrs: bool,
) -> bytes:
    """A server that watches `base` never sees half a model: the folder gets its name when it is whole."""
    signatures = signatures_of(receiver, spec.export_outputs)
    main_op = spec.scaffold.local_init_op or tf.train.Scaffold.default_local_init_op()
    saver = spec.scaffold.saver or tf.train.Saver(sharded=True)
    try:
        saver.restore(session, checkpoint)
    except tf.errors.NotFoundError as error:
        raise ValueError(
            f"The checkpoint {checkpoint} lacks a variable of the model to export: {error.message}"
        ) from None
    version = max([int(time.time()), *(taken + 1 for taken in versions_in(base))])
    draft, final = os.path.join(base, f"temp-{version}-{os.getpid()}"), os.path.join(base, str(version))
    try:
        builder = tf.saved_model.Builder(draft)
        assets = tf.get_collection(tf.GraphKeys.ASSET_FILEPATHS)
        options = {"main_op": main_op, "strip_default_attrs": strip_default_attrs, "saver": saver}
        builder.add_meta_graph_and_variables(session, [tf.saved_model.SERVING], signatures, assets, **options)
        builder.save(as_text)
        for name, source in assets_extra.items():
            copy = os.path.join(draft, "assets.extra", os.fsdecode(name))
            tf.gfile.MakeDirs(os.path.dirname(copy))
            tf.gfile.Copy(source, copy)
        tf.gfile.Rename(draft, final)
    finally:
        if tf.gfile.Exists(draft):
            tf.gfile.DeleteRecursively(draft)
    return os.fsencode(final)
