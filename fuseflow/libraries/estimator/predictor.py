"""`tf.contrib.predictor`: a model as a function from a dictionary of arrays to another, on an open session."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.estimator.estimator import Estimator
from fuseflow.libraries.estimator.outputs import DEFAULT_SIGNATURE
from fuseflow.libraries.estimator.spec import ModeKeys


@export("contrib.predictor.predictor.Predictor")
class Predictor:
    def __init__(self, session: Any, graph: Any, feeds: Mapping[str, str], fetches: Mapping[str, str]) -> None:
        self.session, self.graph = session, graph
        self.feed_tensors = {key: graph.get_tensor_by_name(name) for key, name in feeds.items()}
        self.fetch_tensors = {key: graph.get_tensor_by_name(name) for key, name in fetches.items()}

    def __call__(self, input_dict: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := input_dict.keys() - self.feed_tensors.keys():
            raise ValueError(f"The model has no inputs {sorted(unknown)}. It has {sorted(self.feed_tensors)}")
        feeds = {self.feed_tensors[key]: value for key, value in input_dict.items() if value is not None}
        return self.session.run(self.fetch_tensors, feeds)

    def __repr__(self) -> str:
        return f"Predictor from {self.feed_tensors} to {self.fetch_tensors}"


def _names_in(signature: Any) -> list[dict[str, str]]:
    return [{key: info.name for key, info in side.items()} for side in (signature.inputs, signature.outputs)]


@export("contrib.predictor.from_saved_model")
def from_saved_model(
    export_dir: Any,
    signature_def_key: str | None = None,
    signature_def: Any = None,
    input_names: Mapping[str, str] | None = None,
    output_names: Mapping[str, str] | None = None,
    tags: str | None = None,
    graph: Any = None,
    config: Any = None,
) -> Predictor:
    """For a signature, by default "serving_default", or for the names of tensors. `tags` are separated by commas."""
    ways = [way is not None for way in (signature_def_key, signature_def, input_names)]
    if sum(ways) > 1 or (input_names is None) != (output_names is None):
        raise ValueError("Give one of signature_def_key, signature_def, or input_names with output_names")
    with (graph or tf.Graph()).as_default() as graph:
        session = tf.Session(config=config)
        signatures = tf.saved_model.load(session, (tags or tf.saved_model.SERVING).split(","), export_dir).signature_def
    if input_names is not None and output_names is not None:
        return Predictor(session, graph, input_names, output_names)
    if signature_def is None and (key := signature_def_key or DEFAULT_SIGNATURE) not in signatures:
        raise ValueError(f"The model has no signature {key}. It has {sorted(signatures)}")
    return Predictor(session, graph, *_names_in(signatures[key] if signature_def is None else signature_def))


@export("contrib.predictor.from_estimator")
def from_estimator(
    estimator: Estimator,
    serving_input_receiver_fn: Callable[[], Any],
    output_key: str | None = None,
    graph: Any = None,
    config: Any = None,
) -> Predictor:
    """For one of its export_outputs, at its latest checkpoint."""
    with (graph or tf.Graph()).as_default() as graph:
        receiver = serving_input_receiver_fn()
        outputs = estimator.model_fn(receiver.features, None, ModeKeys.PREDICT, estimator.config).export_outputs
        if (key := output_key or DEFAULT_SIGNATURE) not in outputs:
            raise ValueError(f"The model has no export output {key}. It has {sorted(outputs)}")
        signature = outputs[key].as_signature_def(receiver.receiver_tensors)
        creator = tf.train.ChiefSessionCreator(config=config, checkpoint_dir=estimator.model_dir)
        return Predictor(tf.train.MonitoredSession(creator), graph, *_names_in(signature))
