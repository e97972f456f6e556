"""Which of the evaluated checkpoints `train_and_evaluate` exports, and which exports it keeps."""

from __future__ import annotations

import abc
import os
from collections.abc import Callable, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.estimator.exporting import versions_in
from fuseflow.libraries.estimator.results import results_in
from fuseflow.libraries.internals.decorators import fn_args

Results = Mapping[str, Any]


@export("estimator.Exporter")
class Exporter(abc.ABC):
    @property
    @abc.abstractmethod
    def name(self) -> str:
        """That of its folder within `export`."""

    @abc.abstractmethod
    def export(
        self, estimator: Any, export_path: str, checkpoint_path: str, eval_result: Results, is_the_final_export: bool
    ) -> bytes | None:
        """The export's path, or None if it made none."""


@export("estimator.LatestExporter")
class LatestExporter(Exporter):
    """Exports after each evaluation, and keeps the last `exports_to_keep`; with None, all."""

    def __init__(
        self,
        name: str,
        serving_input_receiver_fn: Any,
        assets_extra: Mapping[str, str] | None = None,
        as_text: bool = False,
        exports_to_keep: int | None = 5,
    ) -> None:
        if exports_to_keep is not None and exports_to_keep <= 0:
            raise ValueError(f"exports_to_keep must be positive or None, not {exports_to_keep}")
        self._name = name
        self._arguments = (serving_input_receiver_fn, assets_extra, as_text)
        self._kept = exports_to_keep

    @property
    def name(self) -> str:
        return self._name

    def _is_wanted(self, estimator: Any, eval_result: Results, is_final: bool) -> bool:
        return True

    def export(
        self, estimator: Any, export_path: str, checkpoint_path: str, eval_result: Results, is_the_final_export: bool
    ) -> bytes | None:
        if not self._is_wanted(estimator, eval_result, is_the_final_export):
            return None
        path = estimator.export_saved_model(export_path, *self._arguments, checkpoint_path)
        for version in versions_in(folder := os.fsdecode(export_path))[: -self._kept] if self._kept else ():
            tf.gfile.DeleteRecursively(os.path.join(folder, str(version)))
        return path


@export("estimator.FinalExporter")
class FinalExporter(LatestExporter):
    """Exports once, when training has reached its `max_steps`."""

    def __init__(
        self,
        name: str,
        serving_input_receiver_fn: Any,
        assets_extra: Mapping[str, str] | None = None,
        as_text: bool = False,
    ) -> None:
        super().__init__(name, serving_input_receiver_fn, assets_extra, as_text, None)

    def _is_wanted(self, estimator: Any, eval_result: Results, is_final: bool) -> bool:
        return is_final


def _has_smaller_loss(best_eval_result: Results, current_eval_result: Results) -> bool:
    return current_eval_result["loss"] < best_eval_result["loss"]


@export("estimator.BestExporter")
class BestExporter(LatestExporter):
    """Exports when `compare_fn` prefers an evaluation to all before it, those in `event_file_pattern` included."""

    def __init__(
        self,
        name: str = "best_exporter",
        serving_input_receiver_fn: Any = None,
        event_file_pattern: str | None = "eval/*.tfevents.*",
        compare_fn: Callable[..., bool] = _has_smaller_loss,
        assets_extra: Mapping[str, str] | None = None,
        as_text: bool = False,
        exports_to_keep: int | None = 5,
    ) -> None:
        if compare_fn is None or set(fn_args(compare_fn)) != {"best_eval_result", "current_eval_result"}:
            raise ValueError("compare_fn must have the arguments best_eval_result and current_eval_result")
        super().__init__(name, serving_input_receiver_fn, assets_extra, as_text, exports_to_keep)
        self._pattern, self._compare = event_file_pattern, compare_fn
        self._best: dict[str, Results | None] = {}  # by the model's folder

    def _offer(self, folder: str, results: Results) -> bool:
        best = self._best[folder]
        if is_better := best is None or self._compare(best_eval_result=best, current_eval_result=results):
            self._best[folder] = results
        return bool(is_better)

    def _is_wanted(self, estimator: Any, eval_result: Results, is_final: bool) -> bool:
        if (folder := estimator.model_dir) not in self._best:
            self._best[folder] = None
            files = tf.gfile.Glob(os.path.join(folder, self._pattern)) if self._pattern else []
            for step, results in results_in(files).items():
                if step != eval_result.get(tf.GraphKeys.GLOBAL_STEP):  # this evaluation is in the files already
                    self._offer(folder, results)
        return self._offer(folder, eval_result)
