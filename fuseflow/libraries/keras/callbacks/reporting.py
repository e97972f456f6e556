"""The callbacks that send the results elsewhere: to a CSV file, a server, or TensorBoard."""

from __future__ import annotations

import csv
import json
import logging
import os
import urllib.parse
import urllib.request
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.formats import messages, paths
from fuseflow.formats.bundle_writer import write_bundle
from fuseflow.libraries.keras.backend.sessions import get_session
from fuseflow.libraries.keras.callbacks.base import Callback
from fuseflow.libraries.keras.engine.structures import leaves, unique
from fuseflow.libraries.objects.checkpoint import record_checkpoints

POST_SECONDS = 10  # after which training goes on without an answer

_log = logging.getLogger("fuseflow")


def _cell(value: Any) -> Any:
    return f'"[{", ".join(map(str, value))}]"' if np.ndim(value) else value


@export("keras.callbacks.CSVLogger")
class CSVLogger(Callback):
    """Writes a row for each epoch. The columns are the first epoch's results, and one that is missing later is NA."""

    def __init__(self, filename: Any, separator: str = ",", append: bool = False) -> None:
        self.filename, self.sep, self.append = filename, separator, append
        self.keys: list[str] | None = None

    def on_train_begin(self, logs: Any = None) -> None:
        with open(self.filename, "a" if self.append else "w") as file:
            self.append_header = not file.tell()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.keys = sorted(logs or ()) if self.keys is None else self.keys
        with open(self.filename, "a", newline="") as file:
            writer = csv.writer(file, delimiter=self.sep)
            if self.append_header:
                writer.writerow(["epoch", *self.keys])
                self.append_header = False
            writer.writerow([epoch, *(_cell((logs or {}).get(key, "NA")) for key in self.keys)])


@export("keras.callbacks.RemoteMonitor")
class RemoteMonitor(Callback):
    """Posts each epoch's results as JSON: as the body with `send_as_json`, and otherwise in a form's `field`."""

    def __init__(
        self,
        root: str = "http://localhost:9000",
        path: str = "/publish/epoch/end/",
        field: str = "data",
        headers: Any = None,
        send_as_json: bool = False,
    ) -> None:
        self.root, self.path, self.field, self.headers, self.send_as_json = root, path, field, headers, send_as_json

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        text = json.dumps({"epoch": epoch} | {name: np.asarray(value).tolist() for name, value in (logs or {}).items()})
        body = text if self.send_as_json else urllib.parse.urlencode({self.field: text})
        kind = "application/json" if self.send_as_json else "application/x-www-form-urlencoded"
        request = urllib.request.Request(
            self.root + self.path, body.encode(), {"Content-Type": kind, **(self.headers or {})}
        )
        try:
            urllib.request.urlopen(request, timeout=POST_SECONDS).close()
        except OSError as error:
            _log.warning("RemoteMonitor could not reach %s: %s", self.root, error)


def _as_images(weight: Any) -> Any:
    """A vector is one column, a matrix one image, and a kernel of rank 3 an image for each channel."""
    x = tf.squeeze(weight)
    sizes = x.shape.as_list()
    if len(sizes) == 2:
        return (tf.transpose(x) if sizes[0] > sizes[1] else x)[None, :, :, None]
    if len(sizes) == 3:
        return tf.transpose(x, [2, 0, 1])[..., None]
    return tf.reshape(x, [1, -1, 1, 1]) if len(sizes) < 2 else None


@export("keras.callbacks.TensorBoard")
class TensorBoard(Callback):
    """Writes the results as "epoch_loss" and so on, and with an `update_freq` of "batch" or of samples, "batch_loss".

    Every `histogram_freq` epochs it adds the weights' histograms, and those of the layers' outputs and the gradients
    for the first batch of validation. Every `embeddings_freq` epochs it saves, for the projector, what the layers
    give for `embeddings_data`. `batch_size` and `profile_batch` are only hints.
    """

    def __init__(
        self,
        log_dir: Any = "./logs",
        histogram_freq: int = 0,
        batch_size: int = 32,
        write_graph: bool = True,
        write_grads: bool = False,
        write_images: bool = False,
        embeddings_freq: int = 0,
        embeddings_layer_names: Any = None,
        embeddings_metadata: Any = None,
        embeddings_data: Any = None,
        update_freq: Any = "epoch",
        profile_batch: int = 2,
    ) -> None:
        self.log_dir, self.histogram_freq, self.batch_size = os.fsdecode(log_dir), histogram_freq, batch_size
        self.write_graph, self.write_grads, self.write_images = write_graph, write_grads, write_images
        self.embeddings_freq, self.embeddings_layer_names = embeddings_freq, embeddings_layer_names
        self.embeddings_metadata, self.embeddings_data = embeddings_metadata, embeddings_data
        self.update_freq = 1 if update_freq == "batch" else update_freq
        self.writer: Any = None
        self.merged: Any = None
        self._batches = self._samples = self._unwritten_samples = self._epoch = 0
        self._wants_histograms = False

    def set_model(self, model: Any) -> None:
        self.model, self.sess = model, get_session(model.outputs)
        if self.writer is not None:
            self.writer.close()
        self.writer = tf.summary.FileWriter(self.log_dir, self.sess.graph if self.write_graph else None)

    def _write(self, step: int, prefix: str, logs: Any) -> None:
        scalars = {name: x for name, x in (logs or {}).items() if name not in ("batch", "size") and not np.ndim(x)}
        values = [{"tag": prefix + name, "simple_value": float(value)} for name, value in scalars.items()]
        self.writer.add_summary(messages.Summary(value=values), step)

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        self._samples += (size := (logs or {}).get("size", 1))
        self._unwritten_samples += size
        if self.update_freq != "epoch" and self._unwritten_samples >= self.update_freq:
            self._write(self._batches, "batch_", logs)
            self._unwritten_samples = 0
        self._batches += 1

    def _histograms(self) -> Any:
        made, trainable = [], set(self.model.trainable_weights)
        for weight in unique(self.model.weights):
            name = weight.name.replace(":", "_")
            made.append(tf.summary.histogram(name, weight, collections=[]))
            if self.write_images and (images := _as_images(weight)) is not None:
                made.append(tf.summary.image(name, images, collections=[]))
            if self.write_grads and weight in trainable:
                [grad] = tf.gradients(self.model.total_loss, [weight])
                made.append(tf.summary.histogram(f"{name}_grad", getattr(grad, "values", grad), collections=[]))
        depths = getattr(self.model, "_depths", ())
        for layer in self.model.layers:
            outputs = leaves(next((node.output_tensors for node in layer.inbound_nodes if node in depths), []))
            for index, output in enumerate(outputs):
                name = f"{layer.name}_out" + (f"_{index}" if len(outputs) > 1 else "")
                if isinstance(output, tf.Tensor) and (output.dtype.is_floating or output.dtype.is_integer):
                    made.append(tf.summary.histogram(name, output, collections=[]))
        return tf.summary.merge(made, collections=[])

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._epoch, self._wants_histograms = epoch, bool(self.histogram_freq) and epoch % self.histogram_freq == 0

    def on_test_batch_begin(self, batch: int, logs: Any = None) -> None:
        if self._wants_histograms:
            with self.sess.graph.as_default(), tf.name_scope(None):
                self.merged = self._histograms() if self.merged is None else self.merged
            function = self.model.test_function
            function.fetches.append(self.merged)
            function.fetch_callbacks[self.merged] = lambda summary: self.writer.add_summary(summary, self._epoch)

    def on_test_batch_end(self, batch: int, logs: Any = None) -> None:
        if self._wants_histograms:
            self.model.test_function.fetches.remove(self.merged)
            self._wants_histograms = False

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._write(epoch if self.update_freq == "epoch" else self._samples, "epoch_", logs)
        if self.embeddings_freq and epoch % self.embeddings_freq == 0:
            self._save_embeddings(epoch)
        self.writer.flush()

    def _save_embeddings(self, epoch: int) -> None:
        if self.embeddings_data is None:
            raise ValueError("To visualize embeddings, TensorBoard needs `embeddings_data`")
        model, metadata = self.model, self.embeddings_metadata
        names = self.embeddings_layer_names or [x.name for x in model.layers if type(x).__name__ == "Embedding"]
        with self.sess.graph.as_default():
            probe = tf.keras.Model(model.inputs, [model.get_layer(name).output for name in names])
        outputs = leaves(probe.predict(self.embeddings_data, self.batch_size))
        prefix = paths.join(self.log_dir, f"keras_embedding.ckpt-{epoch}")
        write_bundle(
            prefix, [(f"{name}_embedding".encode(), None, x.reshape(len(x), -1)) for name, x in zip(names, outputs)]
        )
        record_checkpoints(self.log_dir, [prefix])
        entries = []
        for name in names:
            path = metadata.get(name) if isinstance(metadata, dict) else metadata
            labels = f"  metadata_path: {json.dumps(os.fsdecode(path))}\n" if path else ""
            entries.append(f'embeddings {{\n  tensor_name: "{name}_embedding:0"\n{labels}}}\n')
        with tf.gfile.GFile(paths.join(self.log_dir, "projector_config.pbtxt"), "w") as file:
            file.write("".join(entries))

    def on_train_end(self, logs: Any = None) -> None:
        self.writer.close()
