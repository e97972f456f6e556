"""`tf.keras.layers`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.feature_column.layers import (DenseFeatures as DenseFeatures)
from fuseflow.libraries.keras.engine.input_spec import (InputSpec as InputSpec)
from fuseflow.libraries.keras.engine.inputs import (Input as Input, InputLayer as InputLayer)
from fuseflow.libraries.keras.engine.layer import (Layer as Layer)
from fuseflow.libraries.keras.layers.attention import (AdditiveAttention as AdditiveAttention, Attention as Attention)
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
from fuseflow.libraries.keras.layers.elementwise import (
    ActivityRegularization as ActivityRegularization, ELU as ELU, LeakyReLU as LeakyReLU, Masking as Masking,
    PReLU as PReLU, ReLU as ReLU, Softmax as Softmax, ThresholdedReLU as ThresholdedReLU,
)
from fuseflow.libraries.keras.layers.lambdas import (Lambda as Lambda)
from fuseflow.libraries.keras.layers.layer_norm import (LayerNormalization as LayerNormalization)
from fuseflow.libraries.keras.layers.locally_connected import (
    LocallyConnected1D as LocallyConnected1D, LocallyConnected2D as LocallyConnected2D,
)
from fuseflow.libraries.keras.layers.lookup import (deserialize as deserialize, serialize as serialize)
from fuseflow.libraries.keras.layers.merging import (
    Add as Add, Average as Average, Concatenate as Concatenate, Dot as Dot, Maximum as Maximum, Minimum as Minimum,
    Multiply as Multiply, Subtract as Subtract, add as add, average as average, concatenate as concatenate, dot as dot,
    maximum as maximum, minimum as minimum, multiply as multiply, subtract as subtract,
)
from fuseflow.libraries.keras.layers.noise import (
    AlphaDropout as AlphaDropout, GaussianDropout as GaussianDropout, GaussianNoise as GaussianNoise,
    SpatialDropout1D as SpatialDropout1D, SpatialDropout2D as SpatialDropout2D, SpatialDropout3D as SpatialDropout3D,
)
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
from fuseflow.libraries.keras.layers.reshaping import (
    Cropping1D as Cropping1D, Cropping2D as Cropping2D, Cropping3D as Cropping3D, Permute as Permute,
    RepeatVector as RepeatVector, Reshape as Reshape, UpSampling1D as UpSampling1D, UpSampling2D as UpSampling2D,
    UpSampling3D as UpSampling3D, ZeroPadding1D as ZeroPadding1D, ZeroPadding2D as ZeroPadding2D,
    ZeroPadding3D as ZeroPadding3D,
)
from fuseflow.libraries.keras.layers.wrappers import (
    Bidirectional as Bidirectional, TimeDistributed as TimeDistributed, Wrapper as Wrapper,
)
from fuseflow.libraries.keras.recurrent.cells import (
    AbstractRNNCell as AbstractRNNCell, GRUCell as GRUCell, LSTMCell as LSTMCell, SimpleRNNCell as SimpleRNNCell,
    StackedRNNCells as StackedRNNCells,
)
from fuseflow.libraries.keras.recurrent.convolutional import (ConvLSTM2D as ConvLSTM2D)
from fuseflow.libraries.keras.recurrent.cudnn import (CuDNNGRU as CuDNNGRU, CuDNNLSTM as CuDNNLSTM)
from fuseflow.libraries.keras.recurrent.ready_made import (GRU as GRU, LSTM as LSTM, SimpleRNN as SimpleRNN)
from fuseflow.libraries.keras.recurrent.rnn import (RNN as RNN)

__all__ = [
    "AbstractRNNCell", "Activation", "ActivityRegularization", "Add", "AdditiveAttention", "AlphaDropout", "Attention",
    "Average", "AveragePooling1D", "AveragePooling2D", "AveragePooling3D", "AvgPool1D", "AvgPool2D", "AvgPool3D",
    "BatchNormalization", "Bidirectional", "Concatenate", "Conv1D", "Conv2D", "Conv2DTranspose", "Conv3D",
    "Conv3DTranspose", "ConvLSTM2D", "Convolution1D", "Convolution2D", "Convolution2DTranspose", "Convolution3D",
    "Convolution3DTranspose", "Cropping1D", "Cropping2D", "Cropping3D", "CuDNNGRU", "CuDNNLSTM", "Dense",
    "DenseFeatures", "DepthwiseConv2D", "Dot", "Dropout", "ELU", "Embedding", "Flatten", "GRU", "GRUCell",
    "GaussianDropout", "GaussianNoise", "GlobalAveragePooling1D", "GlobalAveragePooling2D", "GlobalAveragePooling3D",
    "GlobalAvgPool1D", "GlobalAvgPool2D", "GlobalAvgPool3D", "GlobalMaxPool1D", "GlobalMaxPool2D", "GlobalMaxPool3D",
    "GlobalMaxPooling1D", "GlobalMaxPooling2D", "GlobalMaxPooling3D", "Input", "InputLayer", "InputSpec", "LSTM",
    "LSTMCell", "Lambda", "Layer", "LayerNormalization", "LeakyReLU", "LocallyConnected1D", "LocallyConnected2D",
    "Masking", "MaxPool1D", "MaxPool2D", "MaxPool3D", "MaxPooling1D", "MaxPooling2D", "MaxPooling3D", "Maximum",
    "Minimum", "Multiply", "PReLU", "Permute", "RNN", "ReLU", "RepeatVector", "Reshape", "SeparableConv1D",
    "SeparableConv2D", "SeparableConvolution1D", "SeparableConvolution2D", "SimpleRNN", "SimpleRNNCell", "Softmax",
    "SpatialDropout1D", "SpatialDropout2D", "SpatialDropout3D", "StackedRNNCells", "Subtract", "ThresholdedReLU",
    "TimeDistributed", "UpSampling1D", "UpSampling2D", "UpSampling3D", "Wrapper", "ZeroPadding1D", "ZeroPadding2D",
    "ZeroPadding3D", "add", "average", "concatenate", "deserialize", "dot", "maximum", "minimum", "multiply",
    "serialize", "subtract",
]
