"""`tf.contrib.recurrent`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.recurrent.functional import (
    Recurrent as Recurrent, bidirectional_functional_rnn as bidirectional_functional_rnn,
    functional_rnn as functional_rnn,
)

__all__ = [
    "Recurrent", "bidirectional_functional_rnn", "functional_rnn",
]
