"""Matrix products and convolutions on the GPU, against cuBLAS and cuDNN as PyTorch calls them, without TF32.

Each figure is for one of 20 in a row, replayed as a CUDA graph, so that neither side's launches count.
"""

import statistics
import time

import torch
from workloads import glorot, normal

import fuseflow as tf

REPEATS = 20
PRODUCTS = [(128, 256), (512, 512), (1000, 1000), (4096, 4096)]  # rows; depth and columns
CONVOLUTIONS = [
    (32, 14, 32, 5),
    (32, 56, 64, 3),
    (32, 28, 128, 3),
    (32, 14, 256, 3),
    (1, 56, 64, 3),
]  # N, H and W, C, K


def microseconds(step):
    times = []
    for _ in range(12):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times) / REPEATS * 1e6


def on_fuseflow(layer, x, w):
    with tf.Session(graph=tf.Graph()) as session:
        y, weights, result = tf.Variable(x), tf.Variable(w), tf.Variable(x)
        for _ in range(REPEATS):
            y = layer(y, weights)
        step = result.assign(y).op
        session.run(tf.global_variables_initializer())
        return microseconds(lambda: session.run(step))


def on_torch(layer, x, w):
    layer(x, w)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        for _ in range(REPEATS):
            x = layer(x, w)
    return microseconds(lambda: (graph.replay(), torch.cuda.synchronize()))


if __name__ == "__main__":
    torch.backends.cudnn.allow_tf32, torch.backends.cudnn.benchmark = False, True
    print(f"{'microseconds':32}{'fuseflow':>10}{'PyTorch':>10}")
    for rows, width in PRODUCTS:
        x, w = normal(0, rows, width), glorot(1, width, width)
        theirs = on_torch(torch.matmul, torch.tensor(x).cuda(), torch.tensor(w).cuda())
        print(f"{f'matmul {rows}x{width}x{width}':32}{on_fuseflow(tf.matmul, x, w):10.1f}{theirs:10.1f}")
    for batch, side, channels, size in CONVOLUTIONS:
        x, w = normal(0, batch, side, side, channels), glorot(1, size, size, channels, channels)
        ours = on_fuseflow(lambda x, w: tf.nn.conv2d(x, w, [1] * 4, "SAME"), x, w)
        operands = (
            torch.tensor(a.transpose(order).copy()).cuda() for a, order in ((x, (0, 3, 1, 2)), (w, (3, 2, 0, 1)))
        )
        theirs = on_torch(lambda x, w: torch.conv2d(x, w, padding="same"), *operands)
        print(f"{f'conv {size}x{size} on {list(x.shape)}':32}{ours:10.1f}{theirs:10.1f}")
