"""See tests/three_ways.py."""

import importlib

import numpy as np
from case_tools import batch, data

PIXELS = np.random.RandomState(0).randint(0, 256, [9, 10, 3]).astype(np.uint8)


def with_gradients(tf, y, *xs):
    return [y, tf.gradients(tf.sin(y), list(xs))]


def projections(tf):
    image, x = tf.contrib.image, batch(tf, 2, 3, 4, 1)
    slanted = [[1, 0.2, -0.5, -0.1, 0.9, 0.4, 0.05, -0.1], [1, 0, 0, 0, 1, 0, -1, 0]]
    return [
        with_gradients(tf, image.rotate(x, [0.4, -2.0], "BILINEAR"), x), image.rotate(PIXELS[:3, :3], 0.7, "bilinear"),
        with_gradients(tf, image.translate(x, [0.5, -1]), x), image.translate(PIXELS[:3, :4, 0], [[-0.5, 1.2]]),
        image.transform(x, slanted, "BILINEAR", [2, 5]), image.transform(x, slanted),
        image.compose_transforms(slanted[0], image.angles_to_projective_transforms(1.0, 5, 8)),
    ]  # fmt: skip


def older_projection(tf):
    nodes = importlib.import_module("tensorflow.contrib.image.ops.gen_image_ops")
    return nodes.image_projective_transform(data(1, 2, 3, 1), [[1, 0, 0.5, 0, 1, 0, 0, 0]], "BILINEAR")


def flows(tf):
    x, flow = batch(tf, 2, 3, 4, 1), tf.constant(np.round(data(2, 3, 4, 2, seed=1) * 4) / 4)
    return with_gradients(tf, tf.contrib.image.dense_image_warp(x, flow), x, flow)


def splines(tf):
    shapes = [(1, 5, 2), (1, 5, 1), (1, 3, 2), (1, 4, 3, 1)]
    points, values, queries, x = (tf.constant(data(*s, seed=i, dtype=np.float64)) for i, s in enumerate(shapes))
    spline = tf.contrib.image.interpolate_spline
    warped, dense = tf.contrib.image.sparse_image_warp(x, points + 1, points * 0.8 + 1, num_boundary_points=2)
    return [
        with_gradients(tf, spline(points, values, queries, 3, 0.1), points, values, queries),
        spline(points, values, queries, 4), with_gradients(tf, warped, x, points), dense,
    ]  # fmt: skip


def glimpses(tf):
    x, function = batch(tf, 2, 6, 5, 1), tf.image.extract_glimpse
    offsets = np.float32([[0.1, 0.3], [-0.3, 0]])
    return [function(x, [2, 3], offsets), function(x, [3, 1], offsets + 2, False, False)]


def glimpses_over_the_edge(tf):
    offsets = [[-0.9, 0.2], [3, 0]]
    return tf.raw_ops.ExtractGlimpse(
        input=data(2, 4, 3, 1), size=[3, 4], offsets=offsets, uniform_noise=False, noise="zero"
    )


def jpegs(tf):
    file = tf.image.encode_jpeg(PIXELS)
    return [
        tf.image.extract_jpeg_shape(file, tf.int64), tf.image.is_jpeg([file, b"", b"GIF89a"]),
        tf.image.decode_and_crop_jpeg(file, [5, 6, 3, 4], 3), tf.image.adjust_jpeg_quality(PIXELS / 255, 30)[:2],
        tf.image.random_jpeg_quality(PIXELS[:3, :, :1], 10, 90, seed=2),
    ]  # fmt: skip


def measures(tf):
    a, colours = tf.constant(PIXELS[None] / np.float32(255)), data(2, 3)
    similarity = tf.image.ssim_multiscale(a, a * 0.7 + 0.05 * data(2, 9, 10, 3), 1, [0.2, 0.5, 0.3], 3)
    return (
        similarity,
        tf.gradients(similarity, a)[0][0, -2:],
        tf.image.rgb_to_yiq(colours),
        tf.image.yiq_to_rgb(colours),
    )


def matches(tf):
    distort_image_ops = importlib.import_module(
        "tensorflow.contrib.image.python.ops.distort_image_ops"
        if tf.__name__ == "tensorflow"
        else "fuseflow.frontend.ops.images.colours"
    )
    image, distances = tf.contrib.image, batch(tf, 4, 3)
    regions = np.int32([[[0, 1, 1], [2, 0, 1], [2, 1, 0]], [[1, 1, 2], [0, 1, 0], [2, 1, 2]]])
    return [
        image.bipartite_match(distances, -1), image.bipartite_match(distances, [3], 2),
        image.connected_components(regions), image.connected_components(regions[1] > 0),
        distort_image_ops.random_hsv_in_yiq(data(2, 1, 3), 1, 0.5, 2, 0.7, 0.7, seed=1),
    ]  # fmt: skip


CASES = {case.__name__: case for case in (projections, flows, splines, glimpses, jpegs, measures, matches)}
FILE_CASES = {case.__name__: case for case in (glimpses_over_the_edge, older_projection)}
