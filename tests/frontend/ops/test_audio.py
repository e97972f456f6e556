import io
import wave

import numpy as np
import pytest
import scipy.signal
from helpers import fed, normal, run

import fuseflow as tf
from fuseflow.frontend.ops import audio


def test_a_wav_file_is_decoded_and_padded():
    with wave.open(contents := io.BytesIO(), "w") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(np.int16([-32768, 16384]).tobytes())
    samples, rate = run(tf.audio.decode_wav(contents.getvalue(), 2, 3))
    assert (samples.tolist(), rate) == ([[-1, -1], [0.5, 0.5], [0, 0]], 8000)
    with pytest.raises(tf.errors.InvalidArgumentError, match="truncated"):
        run(tf.audio.decode_wav(contents.getvalue()[:-1]))


def test_a_spectrogram_is_the_transform_of_each_window():
    x, hann = normal(30, 2), scipy.signal.get_window("hann", 12)
    want = [[abs(np.fft.rfft(channel[i : i + 12] * hann, 16)) for i in range(0, 19, 5)] for channel in x.T]
    np.testing.assert_allclose(fed(lambda x: audio.audio_spectrogram(x, 12, 5), x), want, 1e-5)


def test_loudness_moves_only_the_first_coefficient():
    power = normal(1, 2, 257) ** 2
    quiet, loud = (fed(audio.mfcc, power * gain**2, np.int32(16000)) for gain in (1, 3))
    np.testing.assert_allclose(loud - quiet, [[[np.log(3) * np.sqrt(80)] + [0] * 12] * 2], atol=1e-4)
