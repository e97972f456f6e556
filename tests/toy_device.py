"""A user's device for tests."""

import time
from collections import Counter
from types import SimpleNamespace

import numpy as np

from fuseflow import extend

TOY = "/device:TOY:0"


class Toy:
    """A device with NumPy's kernels, whose buffers NumPy cannot read. It counts their calls."""

    def __init__(self, names=None, delay=lambda name, *arrays: 0, **options):
        self.calls, self.delay = Counter(), delay
        kernels = {name: self.kernel(name) for name in names or np.__all__}
        device = extend.Device(
            kernels=SimpleNamespace(**kernels), upload=self.upload, download=self.download, **options
        )
        extend.register_device("TOY", lambda count: [device])

    def upload(self, array):
        self.calls["upload"] += 1
        return SimpleNamespace(array=array)

    def download(self, buffer):
        return buffer.array

    def kernel(self, name):
        def unwrapped(x):
            return [*map(unwrapped, x)] if isinstance(x, list) else getattr(x, "array", x)

        def call(*arguments, **options):
            self.calls[name] += 1
            arguments = unwrapped(list(arguments))
            time.sleep(self.delay(name, *arguments))
            return SimpleNamespace(array=getattr(np, name)(*arguments, **options))

        return call
