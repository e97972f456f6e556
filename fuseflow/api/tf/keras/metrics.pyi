"""`tf.keras.metrics`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.losses.functions import (
    kullback_leibler_divergence as KLD, mean_absolute_error as MAE, mean_absolute_percentage_error as MAPE,
    mean_squared_error as MSE, mean_squared_logarithmic_error as MSLE, binary_crossentropy as binary_crossentropy,
    categorical_crossentropy as categorical_crossentropy, cosine_proximity as cosine,
    cosine_proximity as cosine_proximity, hinge as hinge, kullback_leibler_divergence as kld,
    kullback_leibler_divergence as kullback_leibler_divergence, mean_absolute_error as mae,
    mean_absolute_percentage_error as mape, mean_absolute_error as mean_absolute_error,
    mean_absolute_percentage_error as mean_absolute_percentage_error, mean_squared_error as mean_squared_error,
    mean_squared_logarithmic_error as mean_squared_logarithmic_error, mean_squared_error as mse,
    mean_squared_logarithmic_error as msle, poisson as poisson,
    sparse_categorical_crossentropy as sparse_categorical_crossentropy, squared_hinge as squared_hinge,
)
from fuseflow.libraries.keras.metrics import (deserialize as deserialize, get as get, serialize as serialize)
from fuseflow.libraries.keras.metrics.accuracies import (
    binary_accuracy as binary_accuracy, categorical_accuracy as categorical_accuracy,
    sparse_categorical_accuracy as sparse_categorical_accuracy,
    sparse_top_k_categorical_accuracy as sparse_top_k_categorical_accuracy,
    top_k_categorical_accuracy as top_k_categorical_accuracy,
)
from fuseflow.libraries.keras.metrics.base import (Metric as Metric)
from fuseflow.libraries.keras.metrics.confusion import (
    AUC as AUC, FalseNegatives as FalseNegatives, FalsePositives as FalsePositives, MeanIoU as MeanIoU,
    Precision as Precision, Recall as Recall, SensitivityAtSpecificity as SensitivityAtSpecificity,
    SpecificityAtSensitivity as SpecificityAtSensitivity, TrueNegatives as TrueNegatives,
    TruePositives as TruePositives,
)
from fuseflow.libraries.keras.metrics.means import (
    Accuracy as Accuracy, BinaryAccuracy as BinaryAccuracy, BinaryCrossentropy as BinaryCrossentropy,
    CategoricalAccuracy as CategoricalAccuracy, CategoricalCrossentropy as CategoricalCrossentropy,
    CategoricalHinge as CategoricalHinge, CosineSimilarity as CosineSimilarity, Hinge as Hinge,
    KLDivergence as KLDivergence, LogCoshError as LogCoshError, Mean as Mean, MeanAbsoluteError as MeanAbsoluteError,
    MeanAbsolutePercentageError as MeanAbsolutePercentageError, MeanRelativeError as MeanRelativeError,
    MeanSquaredError as MeanSquaredError, MeanSquaredLogarithmicError as MeanSquaredLogarithmicError,
    MeanTensor as MeanTensor, Poisson as Poisson, RootMeanSquaredError as RootMeanSquaredError,
    SparseCategoricalAccuracy as SparseCategoricalAccuracy,
    SparseCategoricalCrossentropy as SparseCategoricalCrossentropy,
    SparseTopKCategoricalAccuracy as SparseTopKCategoricalAccuracy, SquaredHinge as SquaredHinge, Sum as Sum,
    TopKCategoricalAccuracy as TopKCategoricalAccuracy,
)

__all__ = [
    "AUC", "Accuracy", "BinaryAccuracy", "BinaryCrossentropy", "CategoricalAccuracy", "CategoricalCrossentropy",
    "CategoricalHinge", "CosineSimilarity", "FalseNegatives", "FalsePositives", "Hinge", "KLD", "KLDivergence",
    "LogCoshError", "MAE", "MAPE", "MSE", "MSLE", "Mean", "MeanAbsoluteError", "MeanAbsolutePercentageError", "MeanIoU",
    "MeanRelativeError", "MeanSquaredError", "MeanSquaredLogarithmicError", "MeanTensor", "Metric", "Poisson",
    "Precision", "Recall", "RootMeanSquaredError", "SensitivityAtSpecificity", "SparseCategoricalAccuracy",
    "SparseCategoricalCrossentropy", "SparseTopKCategoricalAccuracy", "SpecificityAtSensitivity", "SquaredHinge", "Sum",
    "TopKCategoricalAccuracy", "TrueNegatives", "TruePositives", "binary_accuracy", "binary_crossentropy",
    "categorical_accuracy", "categorical_crossentropy", "cosine", "cosine_proximity", "deserialize", "get", "hinge",
    "kld", "kullback_leibler_divergence", "mae", "mape", "mean_absolute_error", "mean_absolute_percentage_error",
    "mean_squared_error", "mean_squared_logarithmic_error", "mse", "msle", "poisson", "serialize",
    "sparse_categorical_accuracy", "sparse_categorical_crossentropy", "sparse_top_k_categorical_accuracy",
    "squared_hinge", "top_k_categorical_accuracy",
]
