"""`tf.signal`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.signal.cosine import (
    dct as dct, idct as idct, linear_to_mel_weight_matrix as linear_to_mel_weight_matrix,
    mfccs_from_log_mel_spectrograms as mfccs_from_log_mel_spectrograms,
)
from fuseflow.frontend.ops.signal.fourier import (
    fft as fft, fft2d as fft2d, fft3d as fft3d, fftshift as fftshift, ifft as ifft, ifft2d as ifft2d, ifft3d as ifft3d,
    ifftshift as ifftshift, irfft as irfft, irfft2d as irfft2d, irfft3d as irfft3d, rfft as rfft, rfft2d as rfft2d,
    rfft3d as rfft3d,
)
from fuseflow.frontend.ops.signal.frames import (
    frame as frame, hamming_window as hamming_window, hann_window as hann_window, inverse_stft as inverse_stft,
    inverse_stft_window_fn as inverse_stft_window_fn, overlap_and_add as overlap_and_add, stft as stft,
)

__all__ = [
    "dct", "fft", "fft2d", "fft3d", "fftshift", "frame", "hamming_window", "hann_window", "idct", "ifft", "ifft2d",
    "ifft3d", "ifftshift", "inverse_stft", "inverse_stft_window_fn", "irfft", "irfft2d", "irfft3d",
    "linear_to_mel_weight_matrix", "mfccs_from_log_mel_spectrograms", "overlap_and_add", "rfft", "rfft2d", "rfft3d",
    "stft",
]
