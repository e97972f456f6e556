"""`tf.keras.layers`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.feature_column.layers import (DenseFeatures as DenseFeatures)
from fuseflow.libraries.keras.engine.input_spec import (InputSpec as InputSpec)
from fuseflow.libraries.keras.engine.inputs import (Input as Input, InputLayer as InputLayer)
from fuseflow.libraries.keras.engine.layer import (Layer as Layer)
from fuseflow.libraries.keras.layers.batch_norm import (BatchNormalization as BatchNormalization)
from fuseflow.libraries.keras.layers.convolution import (
    Conv1D as Conv1D, Conv2D as Conv2D, Conv2DTranspose as Conv2DTranspose, Conv3D as Conv3D,
    Conv3DTranspose as Conv3DTranspose, Conv1D as Convolution1D, Conv2D as Convolution2D,
    Conv2DTranspose as Convolution2DTranspose, Conv3D as Convolution3D, Conv3DTranspose as Convolution3DTranspose,
    DepthwiseConv2D as DepthwiseConv2D, SeparableConv1D as SeparableConv1D, SeparableConv2D as SeparableConv2D,
    SeparableConv1D as SeparableConvolution1D, SeparableConv2D as SeparableConvolution2D,
)
from fuseflow.libraries.keras.layers.core import (
    Activation as Activation, Dense as Dense, Dropout as Dropout, Embedding as Embedding, Flatten as Flatten,
)
from fuseflow.libraries.keras.layers.lambdas import (Lambda as Lambda)
from fuseflow.libraries.keras.layers.lookup import (deserialize as deserialize, serialize as serialize)
from fuseflow.libraries.keras.layers.pooling import (
    AveragePooling1D as AveragePooling1D, AveragePooling2D as AveragePooling2D, AveragePooling3D as AveragePooling3D,
    AveragePooling1D as AvgPool1D, AveragePooling2D as AvgPool2D, AveragePooling3D as AvgPool3D,
    GlobalAveragePooling1D as GlobalAveragePooling1D, GlobalAveragePooling2D as GlobalAveragePooling2D,
    GlobalAveragePooling3D as GlobalAveragePooling3D, GlobalAveragePooling1D as GlobalAvgPool1D,
    GlobalAveragePooling2D as GlobalAvgPool2D, GlobalAveragePooling3D as GlobalAvgPool3D,
    GlobalMaxPooling1D as GlobalMaxPool1D, GlobalMaxPooling2D as GlobalMaxPool2D, GlobalMaxPooling3D as GlobalMaxPool3D,
    GlobalMaxPooling1D as GlobalMaxPooling1D, GlobalMaxPooling2D as GlobalMaxPooling2D,
    GlobalMaxPooling3D as GlobalMaxPooling3D, MaxPooling1D as MaxPool1D, MaxPooling2D as MaxPool2D,
    MaxPooling3D as MaxPool3D, MaxPooling1D as MaxPooling1D, MaxPooling2D as MaxPooling2D, MaxPooling3D as MaxPooling3D,
)

__all__ = [
    "Activation", "AveragePooling1D", "AveragePooling2D", "AveragePooling3D", "AvgPool1D", "AvgPool2D", "AvgPool3D",
    "BatchNormalization", "Conv1D", "Conv2D", "Conv2DTranspose", "Conv3D", "Conv3DTranspose", "Convolution1D",
    "Convolution2D", "Convolution2DTranspose", "Convolution3D", "Convolution3DTranspose", "Dense", "DenseFeatures",
    "DepthwiseConv2D", "Dropout", "Embedding", "Flatten", "GlobalAveragePooling1D", "GlobalAveragePooling2D",
    "GlobalAveragePooling3D", "GlobalAvgPool1D", "GlobalAvgPool2D", "GlobalAvgPool3D", "GlobalMaxPool1D",
    "GlobalMaxPool2D", "GlobalMaxPool3D", "GlobalMaxPooling1D", "GlobalMaxPooling2D", "GlobalMaxPooling3D", "Input",
    "InputLayer", "InputSpec", "Lambda", "Layer", "MaxPool1D", "MaxPool2D", "MaxPool3D", "MaxPooling1D", "MaxPooling2D",
    "MaxPooling3D", "SeparableConv1D", "SeparableConv2D", "SeparableConvolution1D", "SeparableConvolution2D",
    "deserialize", "serialize",
]
