"""`tf.keras.losses`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.losses import (deserialize as deserialize, get as get, serialize as serialize)
from fuseflow.libraries.keras.losses.classes import (
    BinaryCrossentropy as BinaryCrossentropy, CategoricalCrossentropy as CategoricalCrossentropy,
    CategoricalHinge as CategoricalHinge, CosineSimilarity as CosineSimilarity, Hinge as Hinge, Huber as Huber,
    KLDivergence as KLDivergence, LogCosh as LogCosh, Loss as Loss, MeanAbsoluteError as MeanAbsoluteError,
    MeanAbsolutePercentageError as MeanAbsolutePercentageError, MeanSquaredError as MeanSquaredError,
    MeanSquaredLogarithmicError as MeanSquaredLogarithmicError, Poisson as Poisson,
    SparseCategoricalCrossentropy as SparseCategoricalCrossentropy, SquaredHinge as SquaredHinge,
)
from fuseflow.libraries.keras.losses.functions import (
    kullback_leibler_divergence as KLD, mean_absolute_error as MAE, mean_absolute_percentage_error as MAPE,
    mean_squared_error as MSE, mean_squared_logarithmic_error as MSLE, binary_crossentropy as binary_crossentropy,
    categorical_crossentropy as categorical_crossentropy, categorical_hinge as categorical_hinge,
    cosine_proximity as cosine, cosine_proximity as cosine_proximity, cosine_proximity as cosine_similarity,
    hinge as hinge, kullback_leibler_divergence as kld, kullback_leibler_divergence as kullback_leibler_divergence,
    logcosh as logcosh, mean_absolute_error as mae, mean_absolute_percentage_error as mape,
    mean_absolute_error as mean_absolute_error, mean_absolute_percentage_error as mean_absolute_percentage_error,
    mean_squared_error as mean_squared_error, mean_squared_logarithmic_error as mean_squared_logarithmic_error,
    mean_squared_error as mse, mean_squared_logarithmic_error as msle, poisson as poisson,
    sparse_categorical_crossentropy as sparse_categorical_crossentropy, squared_hinge as squared_hinge,
)

__all__ = [
    "BinaryCrossentropy", "CategoricalCrossentropy", "CategoricalHinge", "CosineSimilarity", "Hinge", "Huber", "KLD",
    "KLDivergence", "LogCosh", "Loss", "MAE", "MAPE", "MSE", "MSLE", "MeanAbsoluteError", "MeanAbsolutePercentageError",
    "MeanSquaredError", "MeanSquaredLogarithmicError", "Poisson", "SparseCategoricalCrossentropy", "SquaredHinge",
    "binary_crossentropy", "categorical_crossentropy", "categorical_hinge", "cosine", "cosine_proximity",
    "cosine_similarity", "deserialize", "get", "hinge", "kld", "kullback_leibler_divergence", "logcosh", "mae", "mape",
    "mean_absolute_error", "mean_absolute_percentage_error", "mean_squared_error", "mean_squared_logarithmic_error",
    "mse", "msle", "poisson", "serialize", "sparse_categorical_crossentropy", "squared_hinge",
]
