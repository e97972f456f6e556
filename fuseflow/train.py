"""`tf.train`."""

from fuseflow.frontend.exchange.graph_util import write_graph
from fuseflow.frontend.inputs import queue_runner
from fuseflow.frontend.inputs.coordinator import Coordinator, LooperThread
from fuseflow.frontend.inputs.queue_runner import QueueRunner, add_queue_runner, start_queue_runners
from fuseflow.frontend.saving.checkpoint_reading import (
    NewCheckpointReader,
    init_from_checkpoint,
    list_variables,
    load_checkpoint,
    load_variable,
)
from fuseflow.frontend.saving.checkpoint_state import (
    checkpoint_exists,
    generate_checkpoint_state_proto,
    get_checkpoint_mtimes,
    get_checkpoint_state,
    latest_checkpoint,
    remove_checkpoint,
    update_checkpoint_state,
)
from fuseflow.frontend.saving.event_files import summary_iterator
from fuseflow.frontend.saving.meta_graph import export_meta_graph, import_meta_graph
from fuseflow.frontend.saving.saver import Saver
from fuseflow.frontend.train.moving_averages import ExponentialMovingAverage
from fuseflow.frontend.train.optimizer import Optimizer
from fuseflow.frontend.train.optimizers import (
    AdadeltaOptimizer,
    AdagradDAOptimizer,
    AdagradOptimizer,
    AdamOptimizer,
    FtrlOptimizer,
    GradientDescentOptimizer,
    MomentumOptimizer,
    ProximalAdagradOptimizer,
    ProximalGradientDescentOptimizer,
    RMSPropOptimizer,
)
from fuseflow.frontend.train.schedules import (
    cosine_decay,
    cosine_decay_restarts,
    exponential_decay,
    inverse_time_decay,
    linear_cosine_decay,
    natural_exp_decay,
    noisy_linear_cosine_decay,
    piecewise_constant,
    piecewise_constant_decay,
    polynomial_decay,
)
from fuseflow.frontend.variables.global_step import (
    assert_global_step,
    create_global_step,
    get_global_step,
    get_or_create_global_step,
    global_step,
)
from fuseflow.namespaces import MESSAGES as _MESSAGES
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "AdadeltaOptimizer", "AdagradDAOptimizer", "AdagradOptimizer", "AdamOptimizer", "ExponentialMovingAverage",
    "FtrlOptimizer", "GradientDescentOptimizer", "MomentumOptimizer", "Optimizer", "ProximalAdagradOptimizer",
    "ProximalGradientDescentOptimizer", "RMSPropOptimizer", "assert_global_step", "cosine_decay",
    "cosine_decay_restarts", "create_global_step", "exponential_decay", "get_global_step", "get_or_create_global_step",
    "global_step", "inverse_time_decay", "linear_cosine_decay", "natural_exp_decay", "noisy_linear_cosine_decay",
    "piecewise_constant", "piecewise_constant_decay", "polynomial_decay",
    "NewCheckpointReader", "Saver", "checkpoint_exists", "generate_checkpoint_state_proto", "get_checkpoint_mtimes",
    "get_checkpoint_state", "init_from_checkpoint", "latest_checkpoint", "list_variables", "load_checkpoint",
    "load_variable", "remove_checkpoint", "summary_iterator", "update_checkpoint_state",
    "export_meta_graph", "import_meta_graph", "write_graph",
    "Coordinator", "LooperThread", "QueueRunner", "add_queue_runner", "queue_runner", "start_queue_runners",
]  # fmt: skip

__getattr__ = _late_names(__name__, {
    _MESSAGES: "BytesList Example Feature FeatureList FeatureLists Features FloatList Int64List SaverDef"
               " SequenceExample",
    "fuseflow.frontend.inputs.batching":
        "batch batch_join maybe_batch maybe_batch_join maybe_shuffle_batch maybe_shuffle_batch_join shuffle_batch"
        " shuffle_batch_join",
    "fuseflow.frontend.inputs.producers":
        "input_producer limit_epochs match_filenames_once range_input_producer slice_input_producer"
        " string_input_producer",
    "fuseflow.frontend.train.clusters": "ClusterSpec replica_device_setter",
    "fuseflow.runtime.cluster.on_dask": "run_on_dask",
    "fuseflow.runtime.cluster.server": "Server",
    "fuseflow.runtime.monitoring.hook_protocol":
        "SecondOrStepTimer SessionRunArgs SessionRunContext SessionRunHook SessionRunValues",
    "fuseflow.runtime.monitoring.hooks":
        "CheckpointSaverHook CheckpointSaverListener FeedFnHook FinalOpsHook GlobalStepWaiterHook LoggingTensorHook"
        " NanLossDuringTrainingError NanTensorHook StepCounterHook StopAtStepHook SummarySaverHook",
    "fuseflow.runtime.monitoring.monitored_session":
        "ChiefSessionCreator MonitoredSession MonitoredTrainingSession SessionCreator SingularMonitoredSession"
        " WorkerSessionCreator",
    "fuseflow.runtime.monitoring.scaffold": "Scaffold",
    "fuseflow.runtime.monitoring.session_manager": "SessionManager",
    "fuseflow.runtime.monitoring.supervisor": "Supervisor",
    "fuseflow.runtime.monitoring.sync_replicas": "SyncReplicasOptimizer",
})  # fmt: skip
