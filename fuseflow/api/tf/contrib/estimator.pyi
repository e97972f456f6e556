"""`tf.contrib.estimator`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.estimator.classification import (
    binary_classification_head as binary_classification_head, multi_class_head as multi_class_head,
    multi_label_head as multi_label_head,
)
from fuseflow.libraries.estimator.extending import (
    add_metrics as add_metrics, clip_gradients_by_norm as clip_gradients_by_norm, forward_features as forward_features,
)
from fuseflow.libraries.estimator.multi_head import (MultiHead as multi_head)
from fuseflow.libraries.estimator.regression import (
    LogisticRegressionHead as logistic_regression_head, poisson_regression_head as poisson_regression_head,
    regression_head as regression_head,
)
from fuseflow.libraries.estimator.results import (read_eval_metrics as read_eval_metrics)
from fuseflow.libraries.estimator.stopping import (
    make_early_stopping_hook as make_early_stopping_hook, stop_if_higher_hook as stop_if_higher_hook,
    stop_if_lower_hook as stop_if_lower_hook, stop_if_no_decrease_hook as stop_if_no_decrease_hook,
    stop_if_no_increase_hook as stop_if_no_increase_hook,
)

__all__ = [
    "add_metrics", "binary_classification_head", "clip_gradients_by_norm", "forward_features",
    "logistic_regression_head", "make_early_stopping_hook", "multi_class_head", "multi_head", "multi_label_head",
    "poisson_regression_head", "read_eval_metrics", "regression_head", "stop_if_higher_hook", "stop_if_lower_hook",
    "stop_if_no_decrease_hook", "stop_if_no_increase_hook",
]
