"""A program of 2019. It prints what the libraries of that time gave it: Python 3.7, NumPy 1.18 and SciPy 1.2.1."""

import array
import base64
import collections
import fractions
import inspect
import io
import json
import threading
import time
import xml.etree.ElementTree as ElementTree

import numpy as np
import scipy
import scipy.misc
import scipy.signal
import scipy.sparse
from PIL import Image
from scipy.ndimage.filters import gaussian_filter
from scipy.sparse.linalg.eigen.arpack import eigsh

random = np.random.RandomState(0)
grey, colour = random.randn(4, 5).astype("f"), random.randint(-50, 400, (5, 6, 3))


def saved_and_read(pixels, **options):
    file = io.BytesIO()
    scipy.misc.imsave(file, pixels, "png")
    return scipy.misc.imread(file, **options)


tree = ElementTree.fromstring("<a><b><c/></b><d/></a>")
results = {
    "abstract classes": [isinstance({}, collections.Mapping), isinstance(3, collections.Iterable)],
    "getargspec": repr(inspect.getargspec(lambda a, b=2, *c, **d: 0)),
    "clock": type(time.clock()).__name__,
    "gcd": [fractions.gcd(12, -18), fractions.gcd(1.5, 1)],
    "base64": base64.encodestring(b"abc").decode(),
    "thread": threading.current_thread().isAlive(),
    "xml": [[part.tag for part in parts] for parts in (tree.getchildren(), tree.getiterator())],
    "array": list(array.array("h", [1, 2]).tostring()),
    "bytes": np.fromstring(np.arange(6, dtype=np.int16).tostring(), np.int16, 4),
    "bytes can be written": np.fromstring("ab", np.uint8).flags.writeable,
    "text": np.fromstring("1, 2", sep=","),
    "generators": [np.hstack(np.ones(n) for n in (1, 2)), np.stack({"a": [1, 2]}.values(), 1)],
    "cast": np.cast["int32"]([1.5, -2.5]),
    "numpy in scipy": scipy.sqrt(scipy.array([4.0, 9.0])),
    "logsumexp": scipy.misc.logsumexp([1.0, 2.0]),
    "window": scipy.signal.hann(5),
    "filter": gaussian_filter(np.eye(3), 1),
    "eigsh": eigsh(np.diag([1.0, 2, 3, 4]), 1)[0],
    "sparse": scipy.sparse.csr_matrix(np.eye(2)).A,
    "antialias": int(Image.ANTIALIAS),
    "bytescale": scipy.misc.bytescale(grey, cmin=-1, cmax=1, high=200, low=10),
    "flat": scipy.misc.bytescale(np.full([1, 2], 3.0)),
    "grey": saved_and_read(grey),
    "colour": saved_and_read(colour),
    "alpha": saved_and_read(random.rand(3, 3, 4)),
    "flattened": saved_and_read(colour, flatten=True),
    "converted": saved_and_read(grey, mode="RGB"),
    "percent": scipy.misc.imresize(grey, 150),
    "factor": scipy.misc.imresize(colour, 0.7, "bicubic"),
    "size": scipy.misc.imresize(colour.astype(np.uint8), (2, 7, 3), "nearest"),
    "floats": scipy.misc.imresize(grey, [3, 3], "lanczos", "F"),
    "rotated": scipy.misc.imrotate(colour, 30),
    "channels first": scipy.misc.fromimage(scipy.misc.toimage(colour.transpose(2, 0, 1), cmin=0, cmax=255)),
    "palette": scipy.misc.fromimage(scipy.misc.toimage(grey, pal=random.randint(0, 256, (256, 3)))),
    "integers": scipy.misc.fromimage(scipy.misc.toimage(grey, high=1000, mode="I")),
}


def plain(value):
    numbers = np.asarray(value)
    return [numbers.dtype.name, numbers.astype(float).round(4).tolist()]


print("{\n" + ",\n".join(json.dumps({key: value}, default=plain)[1:-1] for key, value in results.items()) + "\n}")
