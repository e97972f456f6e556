"""`tf.contrib.cudnn_rnn`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.cudnn_rnn import (
    CudnnCompatibleGRUCell as CudnnCompatibleGRUCell, CudnnCompatibleLSTMCell as CudnnCompatibleLSTMCell,
    CudnnGRU as CudnnGRU, CudnnGRUSaveable as CudnnGRUSaveable, CudnnLSTM as CudnnLSTM,
    CudnnLSTMSaveable as CudnnLSTMSaveable, CudnnParamsFormatConverterGRU as CudnnParamsFormatConverterGRU,
    CudnnParamsFormatConverterLSTM as CudnnParamsFormatConverterLSTM,
    CudnnParamsFormatConverterRelu as CudnnParamsFormatConverterRelu,
    CudnnParamsFormatConverterTanh as CudnnParamsFormatConverterTanh, CudnnRNNRelu as CudnnRNNRelu,
    CudnnRNNReluSaveable as CudnnRNNReluSaveable, CudnnRNNTanh as CudnnRNNTanh,
    CudnnRNNTanhSaveable as CudnnRNNTanhSaveable,
)

__all__ = [
    "CudnnCompatibleGRUCell", "CudnnCompatibleLSTMCell", "CudnnGRU", "CudnnGRUSaveable", "CudnnLSTM",
    "CudnnLSTMSaveable", "CudnnParamsFormatConverterGRU", "CudnnParamsFormatConverterLSTM",
    "CudnnParamsFormatConverterRelu", "CudnnParamsFormatConverterTanh", "CudnnRNNRelu", "CudnnRNNReluSaveable",
    "CudnnRNNTanh", "CudnnRNNTanhSaveable",
]
