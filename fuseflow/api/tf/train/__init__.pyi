"""`tf.train`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.train import (experimental as experimental, queue_runner as queue_runner)
from fuseflow.formats.messages import (
    BytesList as BytesList, ClusterDef as ClusterDef, Example as Example, Feature as Feature,
    FeatureList as FeatureList, FeatureLists as FeatureLists, Features as Features, FloatList as FloatList,
    Int64List as Int64List, JobDef as JobDef, SaverDef as SaverDef, SequenceExample as SequenceExample,
    ServerDef as ServerDef,
)
from fuseflow.frontend.graphdef.graph_util import (write_graph as write_graph)
from fuseflow.frontend.inputs.batching import (
    batch as batch, batch_join as batch_join, maybe_batch as maybe_batch, maybe_batch_join as maybe_batch_join,
    maybe_shuffle_batch as maybe_shuffle_batch, maybe_shuffle_batch_join as maybe_shuffle_batch_join,
    shuffle_batch as shuffle_batch, shuffle_batch_join as shuffle_batch_join,
)
from fuseflow.frontend.inputs.coordinator import (Coordinator as Coordinator, LooperThread as LooperThread)
from fuseflow.frontend.inputs.producers import (
    input_producer as input_producer, limit_epochs as limit_epochs, match_filenames_once as match_filenames_once,
    range_input_producer as range_input_producer, slice_input_producer as slice_input_producer,
    string_input_producer as string_input_producer,
)
from fuseflow.frontend.inputs.queue_runner import (
    QueueRunner as QueueRunner, add_queue_runner as add_queue_runner, start_queue_runners as start_queue_runners,
)
from fuseflow.frontend.saving.checkpoint_reading import (
    NewCheckpointReader as NewCheckpointReader, init_from_checkpoint as init_from_checkpoint,
    list_variables as list_variables, load_checkpoint as load_checkpoint, load_variable as load_variable,
)
from fuseflow.frontend.saving.checkpoint_state import (
    checkpoint_exists as checkpoint_exists, generate_checkpoint_state_proto as generate_checkpoint_state_proto,
    get_checkpoint_mtimes as get_checkpoint_mtimes, get_checkpoint_state as get_checkpoint_state,
    latest_checkpoint as latest_checkpoint, remove_checkpoint as remove_checkpoint,
    update_checkpoint_state as update_checkpoint_state,
)
from fuseflow.frontend.saving.event_files import (summary_iterator as summary_iterator)
from fuseflow.frontend.saving.meta_graph import (
    export_meta_graph as export_meta_graph, import_meta_graph as import_meta_graph,
)
from fuseflow.frontend.saving.saver import (Saver as Saver)
from fuseflow.frontend.saving.warm_starting import (VocabInfo as VocabInfo, warm_start as warm_start)
from fuseflow.frontend.train.clusters import (
    ClusterSpec as ClusterSpec, replica_device_setter as replica_device_setter,
)
from fuseflow.frontend.train.moving_averages import (ExponentialMovingAverage as ExponentialMovingAverage)
from fuseflow.frontend.train.optimizer import (Optimizer as Optimizer)
from fuseflow.frontend.train.optimizers import (
    AdadeltaOptimizer as AdadeltaOptimizer, AdagradDAOptimizer as AdagradDAOptimizer,
    AdagradOptimizer as AdagradOptimizer, AdamOptimizer as AdamOptimizer, FtrlOptimizer as FtrlOptimizer,
    GradientDescentOptimizer as GradientDescentOptimizer, MomentumOptimizer as MomentumOptimizer,
    ProximalAdagradOptimizer as ProximalAdagradOptimizer,
    ProximalGradientDescentOptimizer as ProximalGradientDescentOptimizer, RMSPropOptimizer as RMSPropOptimizer,
)
from fuseflow.frontend.train.schedules import (
    cosine_decay as cosine_decay, cosine_decay_restarts as cosine_decay_restarts,
    exponential_decay as exponential_decay, inverse_time_decay as inverse_time_decay,
    linear_cosine_decay as linear_cosine_decay, natural_exp_decay as natural_exp_decay,
    noisy_linear_cosine_decay as noisy_linear_cosine_decay, piecewise_constant as piecewise_constant,
    piecewise_constant as piecewise_constant_decay, polynomial_decay as polynomial_decay,
)
from fuseflow.frontend.variables.global_step import (
    assert_global_step as assert_global_step, create_global_step as create_global_step,
    get_global_step as get_global_step, get_or_create_global_step as get_or_create_global_step,
    global_step as global_step,
)
from fuseflow.libraries.monitoring.evaluation import (checkpoints_iterator as checkpoints_iterator)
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
from fuseflow.libraries.monitoring.monitored_session import (
    ChiefSessionCreator as ChiefSessionCreator, MonitoredSession as MonitoredSession,
    MonitoredTrainingSession as MonitoredTrainingSession, SessionCreator as SessionCreator,
    SingularMonitoredSession as SingularMonitoredSession, WorkerSessionCreator as WorkerSessionCreator,
)
from fuseflow.libraries.monitoring.profiling import (ProfilerHook as ProfilerHook)
from fuseflow.libraries.monitoring.scaffold import (Scaffold as Scaffold)
from fuseflow.libraries.monitoring.session_manager import (SessionManager as SessionManager)
from fuseflow.libraries.monitoring.supervisor import (Supervisor as Supervisor, basic_train_loop as basic_train_loop)
from fuseflow.libraries.monitoring.sync_replicas import (SyncReplicasOptimizer as SyncReplicasOptimizer)
from fuseflow.libraries.objects.checkpoint import (Checkpoint as Checkpoint)
from fuseflow.libraries.objects.manager import (CheckpointManager as CheckpointManager)
from fuseflow.runtime.cluster.on_dask import (run_on_dask as run_on_dask)
from fuseflow.runtime.cluster.server import (Server as Server)

__all__ = [
    "AdadeltaOptimizer", "AdagradDAOptimizer", "AdagradOptimizer", "AdamOptimizer", "BytesList", "Checkpoint",
    "CheckpointManager", "CheckpointSaverHook", "CheckpointSaverListener", "ChiefSessionCreator", "ClusterDef",
    "ClusterSpec", "Coordinator", "Example", "ExponentialMovingAverage", "Feature", "FeatureList", "FeatureLists",
    "Features", "FeedFnHook", "FinalOpsHook", "FloatList", "FtrlOptimizer", "GlobalStepWaiterHook",
    "GradientDescentOptimizer", "Int64List", "JobDef", "LoggingTensorHook", "LooperThread", "MomentumOptimizer",
    "MonitoredSession", "MonitoredTrainingSession", "NanLossDuringTrainingError", "NanTensorHook",
    "NewCheckpointReader", "Optimizer", "ProfilerHook", "ProximalAdagradOptimizer", "ProximalGradientDescentOptimizer",
    "QueueRunner", "RMSPropOptimizer", "Saver", "SaverDef", "Scaffold", "SecondOrStepTimer", "SequenceExample",
    "Server", "ServerDef", "SessionCreator", "SessionManager", "SessionRunArgs", "SessionRunContext", "SessionRunHook",
    "SessionRunValues", "SingularMonitoredSession", "StepCounterHook", "StopAtStepHook", "SummarySaverHook",
    "Supervisor", "SyncReplicasOptimizer", "VocabInfo", "WorkerSessionCreator", "add_queue_runner",
    "assert_global_step", "basic_train_loop", "batch", "batch_join", "checkpoint_exists", "checkpoints_iterator",
    "cosine_decay", "cosine_decay_restarts", "create_global_step", "experimental", "exponential_decay",
    "export_meta_graph", "generate_checkpoint_state_proto", "get_checkpoint_mtimes", "get_checkpoint_state",
    "get_global_step", "get_or_create_global_step", "global_step", "import_meta_graph", "init_from_checkpoint",
    "input_producer", "inverse_time_decay", "latest_checkpoint", "limit_epochs", "linear_cosine_decay",
    "list_variables", "load_checkpoint", "load_variable", "match_filenames_once", "maybe_batch", "maybe_batch_join",
    "maybe_shuffle_batch", "maybe_shuffle_batch_join", "natural_exp_decay", "noisy_linear_cosine_decay",
    "piecewise_constant", "piecewise_constant_decay", "polynomial_decay", "queue_runner", "range_input_producer",
    "remove_checkpoint", "replica_device_setter", "run_on_dask", "shuffle_batch", "shuffle_batch_join",
    "slice_input_producer", "start_queue_runners", "string_input_producer", "summary_iterator",
    "update_checkpoint_state", "warm_start", "write_graph",
]
