"""See tests/recording.py."""

import numpy as np
from complex_tools import numbers, of

Z = numbers(2, 2, 3, dtype=np.complex64) / 4
X = numbers(2, 2, 4, dtype=np.float32) / 4


def each(names, *arrays, **options):
    return of(lambda tf, x: [getattr(tf.signal, name)(x) for name in names.split()], *arrays, **options)


def lengths(tf, x, z):
    signal = tf.signal
    return [signal.rfft(x, [3]), signal.rfft2d(x, [3, 2]), signal.irfft(z, [3]), signal.irfft2d(z, [1, 7])]


def cosines(tf, x):
    kinds = [(1, None), (2, None), (2, "ortho"), (3, None), (3, "ortho")]
    return [tf.signal.dct(x, kind, norm=norm) for kind, norm in kinds] + [tf.signal.idct(x), tf.spectral.dct(x, n=7)]


CASES = {
    "complex": each("fft ifft fft2d ifft2d fft3d ifft3d", Z),
    "double": each("fft ifft2d", Z[0].astype(np.complex128), order=2, shaped=False),
    "real": each("rfft rfft2d", X),
    "inverse_real": each("irfft irfft2d", Z, shaped=False),
    "odd": of(lambda tf, x: [tf.signal.rfft(x), tf.signal.irfft(tf.signal.rfft(x, [5]), [5])], X[0, :, :3]),
    "three_axes": of(lambda tf, x, z: [tf.signal.rfft3d(x), tf.signal.irfft3d(z)], X, Z, order=0),
    "lengths": of(lengths, X[0], Z[0], order=0, shaped=False),
    "empty": of(lambda tf, x, z: [tf.signal.rfft(x), tf.signal.fft(z), tf.signal.irfft(z)], X[:0], Z[..., :0], order=0),
    "shifts": of(lambda tf, x: [tf.signal.fftshift(x), tf.signal.ifftshift(x, [1])], X[0, :, :3]),
    "cosines": of(cosines, numbers(5, dtype=np.float32)),
    "cropped_cosine": of(lambda tf, x: tf.signal.dct(x, 3, n=3), X[0], order=0),
}
