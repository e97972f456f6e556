"""Several heads on one model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.estimator.head import Head, HeadMetric
from fuseflow.libraries.estimator.outputs import DEFAULT_SIGNATURE, PredictOutput


@export("estimator.MultiHead")
class MultiHead(Head):
    """Labels are a dictionary by the heads' names. So are the logits, or else they lie side by side in one tensor."""

    def __init__(self, heads: Sequence[Head], head_weights: Sequence[float] | None = None) -> None:
        if not heads or not all(head.name for head in heads):
            raise ValueError(f"A MultiHead needs some heads, each with a name, not {heads}")
        if head_weights and len(head_weights) != len(heads):
            raise ValueError(f"There are {len(heads)} heads, but {len(head_weights)} head_weights")
        self._heads, self._weights = {head.name: head for head in heads}, head_weights or [1.0] * len(heads)
        self.name, self.logits_dimension = "_".join(self._heads), sum(head.logits_dimension for head in heads)

    @property
    def loss_reduction(self) -> str:
        if len(reductions := {head.loss_reduction for head in self._heads.values()}) > 1:
            raise ValueError(f"The heads reduce their losses in different ways: {sorted(reductions)}")
        return reductions.pop()

    def _by_head(self, given: Any, what: str) -> Mapping[str, Any]:
        if what == "logits" and not isinstance(given, Mapping):
            return dict(zip(self._heads, tf.split(given, [head.logits_dimension for head in self._heads.values()], -1)))
        if not isinstance(given, Mapping) or not given.keys() >= self._heads.keys():
            raise ValueError(f"The {what} must be a dictionary with the keys {list(self._heads)}, not {given!r}")
        return given

    def _losses(self, labels: Any, logits: Any, features: Any) -> dict[str, Any]:
        labels, logits = self._by_head(labels, "labels"), self._by_head(logits, "logits")
        return {name: head.loss(labels[name], logits[name], features) for name, head in self._heads.items()}

    def loss(
        self, labels: Any, logits: Any, features: Any = None, mode: Any = None, regularization_losses: Any = None
    ) -> Any:
        losses = self._losses(labels, logits, features).values()
        return tf.add_n(
            [*(loss * weight for loss, weight in zip(losses, self._weights)), *(regularization_losses or ())]
        )

    def predictions(self, logits: Any, keys: Iterable[str] | None = None) -> dict[Any, Any]:
        logits = self._by_head(logits, "logits")
        return {
            (name, key): x
            for name, head in self._heads.items()
            for key, x in head.predictions(logits[name], keys).items()
        }

    def metrics(self, regularization_losses: Any = None) -> dict[str, Any]:
        own = [*(f"loss/{name}" for name in self._heads), *(["regularization_loss"] if regularization_losses else [])]
        theirs = {key: metric for head in self._heads.values() for key, metric in head.metrics().items()}
        return theirs | {key: HeadMetric(tf.metrics.mean, "loss none") for key in own}

    def update_metrics(
        self, eval_metrics: dict[str, Any], features: Any, logits: Any, labels: Any, regularization_losses: Any = None
    ) -> dict[str, Any]:
        losses = {f"loss/{name}": loss for name, loss in self._losses(labels, logits, features).items()}
        losses |= {"regularization_loss": tf.add_n(regularization_losses)} if regularization_losses else {}
        for key, loss in losses.items():
            eval_metrics[key].update_state({"loss": loss, "none": None})
        for name, head in self._heads.items():
            head.update_metrics(eval_metrics, features, self._by_head(logits, "logits")[name], labels[name])
        return eval_metrics

    def _export_outputs(self, predictions: dict[Any, Any]) -> dict[str, Any]:
        outputs: dict[str, Any] = {"predict": PredictOutput(predictions)}
        for name, head in self._heads.items():
            own = head._export_outputs({key: x for (owner, key), x in predictions.items() if owner == name}) or {}
            outputs |= {name if key == DEFAULT_SIGNATURE else f"{name}/{key}": output for key, output in own.items()}
        return outputs | {DEFAULT_SIGNATURE: outputs.get(next(iter(self._heads)), outputs["predict"])}


export_names(__name__, "multi_head=MultiHead", "contrib.estimator")
