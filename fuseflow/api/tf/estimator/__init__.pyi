"""`tf.estimator`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.estimator import (experimental as experimental, export as export, inputs as inputs, tpu as tpu)
from fuseflow.frontend.saving.warm_starting import (VocabInfo as VocabInfo)
from fuseflow.libraries.estimator.canned import (
    BaselineClassifier as BaselineClassifier, BaselineEstimator as BaselineEstimator,
    BaselineRegressor as BaselineRegressor, DNNClassifier as DNNClassifier, DNNEstimator as DNNEstimator,
    DNNLinearCombinedClassifier as DNNLinearCombinedClassifier,
    DNNLinearCombinedEstimator as DNNLinearCombinedEstimator, DNNLinearCombinedRegressor as DNNLinearCombinedRegressor,
    DNNRegressor as DNNRegressor, LinearClassifier as LinearClassifier, LinearEstimator as LinearEstimator,
    LinearRegressor as LinearRegressor,
)
from fuseflow.libraries.estimator.classification import (
    BinaryClassHead as BinaryClassHead, MultiClassHead as MultiClassHead, MultiLabelHead as MultiLabelHead,
)
from fuseflow.libraries.estimator.estimator import (Estimator as Estimator, WarmStartSettings as WarmStartSettings)
from fuseflow.libraries.estimator.experiments import (
    EvalSpec as EvalSpec, TrainSpec as TrainSpec, train_and_evaluate as train_and_evaluate,
)
from fuseflow.libraries.estimator.exporters import (
    BestExporter as BestExporter, Exporter as Exporter, FinalExporter as FinalExporter,
    LatestExporter as LatestExporter,
)
from fuseflow.libraries.estimator.extending import (
    add_metrics as add_metrics, classifier_parse_example_spec as classifier_parse_example_spec,
    regressor_parse_example_spec as regressor_parse_example_spec,
)
from fuseflow.libraries.estimator.head import (Head as Head)
from fuseflow.libraries.estimator.multi_head import (MultiHead as MultiHead)
from fuseflow.libraries.estimator.regression import (
    LogisticRegressionHead as LogisticRegressionHead, PoissonRegressionHead as PoissonRegressionHead,
    RegressionHead as RegressionHead,
)
from fuseflow.libraries.estimator.run_config import (RunConfig as RunConfig)
from fuseflow.libraries.estimator.spec import (EstimatorSpec as EstimatorSpec, ModeKeys as ModeKeys)
from fuseflow.libraries.monitoring.hook_protocol import (
    SecondOrStepTimer as SecondOrStepTimer, SessionRunArgs as SessionRunArgs, SessionRunContext as SessionRunContext,
    SessionRunHook as SessionRunHook, SessionRunValues as SessionRunValues,
)
from fuseflow.libraries.monitoring.hooks import (
    CheckpointSaverHook as CheckpointSaverHook, CheckpointSaverListener as CheckpointSaverListener,
    FeedFnHook as FeedFnHook, FinalOpsHook as FinalOpsHook, GlobalStepWaiterHook as GlobalStepWaiterHook,
    LoggingTensorHook as LoggingTensorHook, NanLossDuringTrainingError as NanLossDuringTrainingError,
    NanTensorHook as NanTensorHook, StepCounterHook as StepCounterHook, StopAtStepHook as StopAtStepHook,
    SummarySaverHook as SummarySaverHook,
)
from fuseflow.libraries.monitoring.profiling import (ProfilerHook as ProfilerHook)

__all__ = [
    "BaselineClassifier", "BaselineEstimator", "BaselineRegressor", "BestExporter", "BinaryClassHead",
    "CheckpointSaverHook", "CheckpointSaverListener", "DNNClassifier", "DNNEstimator", "DNNLinearCombinedClassifier",
    "DNNLinearCombinedEstimator", "DNNLinearCombinedRegressor", "DNNRegressor", "Estimator", "EstimatorSpec",
    "EvalSpec", "Exporter", "FeedFnHook", "FinalExporter", "FinalOpsHook", "GlobalStepWaiterHook", "Head",
    "LatestExporter", "LinearClassifier", "LinearEstimator", "LinearRegressor", "LoggingTensorHook",
    "LogisticRegressionHead", "ModeKeys", "MultiClassHead", "MultiHead", "MultiLabelHead", "NanLossDuringTrainingError",
    "NanTensorHook", "PoissonRegressionHead", "ProfilerHook", "RegressionHead", "RunConfig", "SecondOrStepTimer",
    "SessionRunArgs", "SessionRunContext", "SessionRunHook", "SessionRunValues", "StepCounterHook", "StopAtStepHook",
    "SummarySaverHook", "TrainSpec", "VocabInfo", "WarmStartSettings", "add_metrics", "classifier_parse_example_spec",
    "experimental", "export", "inputs", "regressor_parse_example_spec", "tpu", "train_and_evaluate",
]
