"""`tf.keras.preprocessing.sequence`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.preprocessing.sequences import (
    TimeseriesGenerator as TimeseriesGenerator, pad_sequences as pad_sequences,
)
from keras_preprocessing.sequence import (make_sampling_table as make_sampling_table, skipgrams as skipgrams)

__all__ = [
    "TimeseriesGenerator", "make_sampling_table", "pad_sequences", "skipgrams",
]
