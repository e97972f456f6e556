"""See tests/recording.py."""

import numpy as np
from case_tools import text
from complex_tools import numbers, of

X = numbers(2, 7, dtype=np.float32)


def with_shapes(tf, results):
    return [*results, text(tf, [x.shape.as_list() for x in results])]


def frames(tf, x):
    frame = tf.signal.frame
    return with_shapes(tf, [frame(x, 3, 2), frame(x, 4, 3, True, -1), frame(x, 1, 1, axis=0), frame(x, 2, 5, True)])


def fed_sizes(tf, x, sizes):
    unranked = tf.placeholder_with_default(x, None)
    spectra = tf.signal.stft(x, sizes[0], sizes[1])
    return [
        tf.signal.frame(unranked, sizes[0], sizes[1], True), spectra,
        tf.signal.inverse_stft(spectra, sizes[0], sizes[1]),
        tf.signal.overlap_and_add(unranked, sizes[1]), tf.signal.hamming_window(sizes[0]), tf.signal.frame(x, 9, 1),
    ]  # fmt: skip


def round_trip(tf, x):
    spectra = tf.contrib.signal.stft(x, 4, 2, pad_end=True)
    window = tf.signal.inverse_stft_window_fn(2)
    inverses = [tf.signal.inverse_stft(spectra, 4, 2, window_fn=window), tf.signal.inverse_stft(spectra, 6, 3, 4)]
    return [spectra, *inverses]


def mel(tf, x):
    weights = tf.signal.linear_to_mel_weight_matrix(3, 7, 8000, 100.0, 3000.0)
    return with_shapes(tf, [weights, tf.signal.mfccs_from_log_mel_spectrograms(x @ weights)])


def windows(tf):
    makers = tf.signal.hann_window, tf.signal.hamming_window
    return [make(n, periodic, tf.float64) for make in makers for n in (1, 4, 5) for periodic in (True, False)]


CASES = {
    "frames": of(frames, X),
    "fed_sizes": of(fed_sizes, X, np.int32([3, 2]), order=0, shaped=False),
    "overlaps": of(lambda tf, x: with_shapes(tf, [tf.signal.overlap_and_add(x, step) for step in (2, 7)]), X[None]),
    "round_trip": of(round_trip, X[0]),
    "mel": of(mel, X),
    "windows": windows,
    "wav": of(lambda tf, x: tf.audio.encode_wav(x, 8000), np.float32([[0.3, -2], [1, 2.5 / 2**15], [0, -0.5]])),
}
