"""A device of one's own. This one stands in for a board that has its own memory and three kernels."""

import numpy as np

import fuseflow as tf
from fuseflow import extend


class Board:
    """Its buffers are opaque to fuseflow. A real driver would hold addresses on the board."""

    class Buffer:
        def __init__(self, memory):
            self.memory = memory

    def __init__(self):
        self.uploads = self.launches = 0

    def upload(self, array):
        self.uploads += 1
        return self.Buffer(array)

    def download(self, buffer):
        return buffer.memory

    def launch(self, routine, *buffers):
        self.launches += 1
        return self.Buffer(routine(*(buffer.memory for buffer in buffers)))

    def matmul(self, a, b):
        return self.launch(np.matmul, a, b)

    def add(self, a, b):
        return self.launch(np.add, a, b)

    def tanh(self, x):
        return self.launch(np.tanh, x)


def main():
    board = Board()
    device = extend.Device(kernels=board, upload=board.upload, download=board.download, dtypes=[tf.float32])
    extend.register_device("BOARD", lambda count: [device])

    x = tf.placeholder(tf.float32, [2, 3])
    with tf.device("/device:BOARD:0"):
        weights = tf.Variable(np.full([3, 4], 0.1, np.float32))
        hidden = tf.tanh(tf.matmul(x, weights))
    total = tf.reduce_sum(hidden)  # the board has no `sum`, so this goes to another device

    with tf.Session() as session:
        print([device.name for device in session.list_devices()])
        session.run(weights.initializer)
        session.run(total, {x: np.zeros([2, 3])})
        board.uploads = board.launches = 0
        print(f"total: {session.run(total, {x: np.ones([2, 3])}):.4f}")
        print(f"{board.uploads} upload and {board.launches} kernels: the weights stayed on the board")


if __name__ == "__main__":
    main()
