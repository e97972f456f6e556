"""`tf.estimator`: training, evaluation, prediction and export round a model function and a folder of checkpoints."""

from fuseflow.exports import export_names

export_names(
    "fuseflow.libraries.monitoring.hook_protocol",
    "SecondOrStepTimer SessionRunArgs SessionRunContext SessionRunHook SessionRunValues",
    "estimator",
)
export_names(
    "fuseflow.libraries.monitoring.hooks",
    "CheckpointSaverHook CheckpointSaverListener FeedFnHook FinalOpsHook GlobalStepWaiterHook LoggingTensorHook"
    " NanLossDuringTrainingError NanTensorHook StepCounterHook StopAtStepHook SummarySaverHook",
    "estimator",
)
export_names("fuseflow.frontend.saving.warm_starting", "VocabInfo", "estimator")
export_names("fuseflow.libraries.monitoring.profiling", "ProfilerHook", "estimator")
