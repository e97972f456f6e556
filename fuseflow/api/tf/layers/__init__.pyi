"""`tf.layers`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.layers import (experimental as experimental)
from fuseflow.libraries.keras.engine.input_spec import (InputSpec as InputSpec)
from fuseflow.libraries.layers.base import (Layer as Layer)
from fuseflow.libraries.layers.core import (Dense as Dense, Dropout as Dropout, Flatten as Flatten)
from fuseflow.libraries.layers.functions import (
    average_pooling1d as average_pooling1d, average_pooling2d as average_pooling2d,
    average_pooling3d as average_pooling3d, batch_normalization as batch_normalization, conv1d as conv1d,
    conv2d as conv2d, conv2d_transpose as conv2d_transpose, conv3d as conv3d, conv3d_transpose as conv3d_transpose,
    dense as dense, dropout as dropout, flatten as flatten, max_pooling1d as max_pooling1d,
    max_pooling2d as max_pooling2d, max_pooling3d as max_pooling3d, separable_conv1d as separable_conv1d,
    separable_conv2d as separable_conv2d,
)
from fuseflow.libraries.layers.normalization import (BatchNormalization as BatchNormalization)
from fuseflow.libraries.layers.spatial import (
    AveragePooling1D as AveragePooling1D, AveragePooling2D as AveragePooling2D, AveragePooling3D as AveragePooling3D,
    Conv1D as Conv1D, Conv2D as Conv2D, Conv2DTranspose as Conv2DTranspose, Conv3D as Conv3D,
    Conv3DTranspose as Conv3DTranspose, MaxPooling1D as MaxPooling1D, MaxPooling2D as MaxPooling2D,
    MaxPooling3D as MaxPooling3D, SeparableConv1D as SeparableConv1D, SeparableConv2D as SeparableConv2D,
)

__all__ = [
    "AveragePooling1D", "AveragePooling2D", "AveragePooling3D", "BatchNormalization", "Conv1D", "Conv2D",
    "Conv2DTranspose", "Conv3D", "Conv3DTranspose", "Dense", "Dropout", "Flatten", "InputSpec", "Layer", "MaxPooling1D",
    "MaxPooling2D", "MaxPooling3D", "SeparableConv1D", "SeparableConv2D", "average_pooling1d", "average_pooling2d",
    "average_pooling3d", "batch_normalization", "conv1d", "conv2d", "conv2d_transpose", "conv3d", "conv3d_transpose",
    "dense", "dropout", "experimental", "flatten", "max_pooling1d", "max_pooling2d", "max_pooling3d",
    "separable_conv1d", "separable_conv2d",
]
