"""Cases of layers, losses, sequences, images and sound."""

import io

import numpy as np
import tensorflow as tf
from inputs import (
    applied,
    below,
    cases,
    complexes,
    differentiable,
    features,
    fed,
    fractions,
    integers,
    matrix,
    noise,
    normal,
    photos,
    strings,
    suffixed,
    unchecked,
    uniform,
)
from PIL import Image

nn, image = tf.nn, tf.image
ONES, TWOS, THREES = [1, 1, 1, 1], [1, 2, 2, 1], [1, 3, 3, 1]
FRACTIONS = dict(pooling_ratio=[1, 1.4, 1.4, 1], deterministic=True, seed=1, seed2=2)
volumes = lambda n: normal(n, 16, 24, 24, 16)
small = lambda n: normal(n, 32, 32, 32)
labels = lambda n: integers(1000, 250 * n)
batch_norm = lambda x, size, **more: nn.fused_batch_norm(x, normal(size), normal(size), **more)[0]

differentiable(
    "nn",
    **applied("nn.", "relu elu softplus sigmoid tanh softmax log_softmax", matrix),
    **applied("nn.", "max_pool avg_pool", features, ksize=THREES, strides=TWOS, padding="SAME"),
    **applied("nn.", "max_pool3d avg_pool3d", volumes, ksize=[1, *TWOS[1:3], 2, 1], strides=2, padding="VALID"),
    **applied("nn.", "fractional_max_pool fractional_avg_pool", small, **FRACTIONS),
    max_pool_with_argmax=lambda n: nn.max_pool_with_argmax(features(n), TWOS, TWOS, "VALID"),
    max_pool_over_time=lambda n: nn.max_pool(normal(32 * n, 56, 1, 128), [1, 56, 1, 1], ONES, "VALID"),
    softmax_short=lambda n: nn.softmax(normal(25000 * n, 10)),
    bias_add=lambda n: nn.bias_add(features(n), normal(48)),
    batch_norm=lambda n: batch_norm(features(n), 48),
    moments=lambda n: nn.moments(features(n), [0, 1, 2])[1],
    lrn=lambda n: nn.lrn(features(n), 4, 1.0, 0.001, 0.75),
    l2_normalize=lambda n: nn.l2_normalize(matrix(n), 1),
    dilation=lambda n: nn.dilation2d(small(n), normal(3, 3, 32), ONES, ONES, "SAME"),
    softmax_loss=lambda n: nn.softmax_cross_entropy_with_logits_v2(tf.stop_gradient(fractions(n)), matrix(n)),
    sparse_softmax_loss=lambda n: nn.sparse_softmax_cross_entropy_with_logits(labels=labels(n), logits=matrix(n)),
)
cases(
    "nn",
    **applied("nn.", "relu6 leaky_relu selu softsign l2_loss", matrix),
    **applied("losses.", "sigmoid_cross_entropy huber_loss log_loss", fractions, fractions),
    dropout=lambda n: nn.dropout(matrix(n), rate=0.3, seed=1),
    batch_norm_inference=lambda n: batch_norm(
        features(n), 48, mean=normal(48), variance=uniform(48), is_training=False
    ),
    volume_patches=lambda n: tf.extract_volume_patches(volumes(n), [1, 2, 2, 2, 1], [1, 2, 2, 2, 1], "VALID"),
    nce_loss=lambda n: nn.nce_loss(normal(20000, 64), normal(20000), *sampled(n)),
    sampled_softmax_loss=lambda n: nn.sampled_softmax_loss(normal(20000, 64), normal(20000), *sampled(n)),
)


def sampled(n):
    classes = integers(20000, 128 * n, 1, dtype="q")
    return classes, normal(128 * n, 64), 64, 20000, 1, nn.log_uniform_candidate_sampler(classes, 1, 64, True, 20000, 1)


differentiable(
    "convolutions",
    conv1d=lambda n: nn.conv1d(normal(2 * n, 200, 64), normal(5, 64, 64), 1, "SAME"),
    conv2d=lambda n: nn.conv2d(small(n), normal(3, 3, 32, 32), ONES, "SAME"),
    conv2d_of_photos=lambda n: nn.conv2d(normal(n, 96, 96, 3), normal(5, 5, 3, 16), TWOS, "SAME"),
    conv3d=lambda n: nn.conv3d(normal(n, 8, 12, 12, 8), normal(3, 3, 3, 8, 16), [1] * 5, "SAME"),
    atrous=lambda n: nn.atrous_conv2d(small(n), normal(3, 3, 32, 32), 2, "SAME"),
    depthwise=lambda n: nn.depthwise_conv2d(small(n), normal(3, 3, 32, 1), ONES, "SAME"),
)


def recurrent(make):
    def case(n):
        with tf.variable_scope("cell", initializer=tf.random_uniform_initializer(-0.1, 0.1, seed=1)):
            return nn.dynamic_rnn(make(tf.contrib.rnn), normal(16, 10 * n, 64), dtype=tf.float32)[0]

    return case


def fused_lstm(n):
    with tf.variable_scope("cell", initializer=tf.random_uniform_initializer(-0.1, 0.1, seed=1)):
        return tf.contrib.rnn.LSTMBlockFusedCell(64)(normal(10 * n, 16, 64), dtype=tf.float32)[0]


def transcripts(count, length):
    positions = np.indices([count, length]).reshape(2, -1).T
    return tf.SparseTensor(fed(positions, "q"), integers(28, count * length), [count, length])


def beam_search(n):
    seq2seq, table = tf.contrib.seq2seq, normal(200, 32)
    with tf.variable_scope("cell", initializer=tf.random_uniform_initializer(-0.3, 0.3, seed=1)):
        cell, state = nn.rnn_cell.GRUCell(200), seq2seq.tile_batch(normal(4, 200), 4)
        decoder = seq2seq.BeamSearchDecoder(cell, table, [1] * 4, 0, state, 4)
        return seq2seq.dynamic_decode(decoder, maximum_iterations=4 * n)[0].beam_search_decoder_output.scores


full = lambda count, length: fed([length] * count, "i")
tagged = lambda n: (normal(8 * n, 40, 20), integers(20, 8 * n, 40), full(8 * n, 40), normal(20, 20))
differentiable(
    "sequences",
    ctc_loss=lambda n: nn.ctc_loss(transcripts(4 * n, 12), normal(60, 4 * n, 29), full(4 * n, 60)),
    crf=lambda n: tf.contrib.crf.crf_log_likelihood(*tagged(n))[0],
    lstm=recurrent(lambda rnn: rnn.LSTMCell(64)),
    lstm_block=recurrent(lambda rnn: rnn.LSTMBlockCell(64)),
    gru_block=recurrent(lambda rnn: rnn.GRUBlockCellV2(64)),
    lstm_fused=fused_lstm,
)
cases(
    "sequences",
    ctc_greedy=lambda n: nn.ctc_greedy_decoder(normal(200, 8 * n, 29), full(8 * n, 200)),
    ctc_beams=lambda n: nn.ctc_beam_search_decoder(3 * normal(30, n, 29), full(n, 30), 16)[0],
    edit_distance=lambda n: tf.edit_distance(transcripts(32 * n, 40), transcripts(32 * n, 50)),
    crf_decode=lambda n: tf.contrib.crf.crf_decode(normal(8 * n, 40, 20), normal(20, 20), full(8 * n, 40)),
    gather_tree=lambda n: tf.contrib.seq2seq.gather_tree(
        integers(900, 50, 32 * n, 8), integers(8, 50, 32 * n, 8), full(32 * n, 50), 0
    ),
    beam_search=beam_search,
)


def boxes(*shape):
    corners = np.abs(noise(*shape, 2)) / 4
    return fed(np.concatenate([corners, corners + 0.05 + np.abs(noise(*shape, 2)) / 10], -1))


def pixels(n, channels=3):
    """Smooth, with some grain, as a photograph is."""
    return (below(200, 16 * n, 20, channels).repeat(10, 0).repeat(10, 1) + below(9, 160 * n, 200, 1)).astype("B")


def encoded(kind):
    def make(n):
        file = io.BytesIO()
        Image.fromarray(pixels(n)).save(file, kind)
        return strings(file.getvalue())

    return make


scores = lambda *shape: fed(np.argsort(noise(*shape), None).reshape(shape) / np.prod(shape), "f")
photo = lambda n: uniform(n, 96, 128, 3)
differentiable(
    "images",
    **applied("image.", "resize_bilinear resize_nearest_neighbor resize_bicubic", photo, size=[150, 200]),
    **suffixed("features", applied("image.", "resize_bilinear resize_nearest_neighbor", small, size=[64, 64])),
    # Each box has its own image, since TensorFlow's threads lose terms of the gradient where boxes overlap.
    crop_and_resize=lambda n: image.crop_and_resize(small(8 * n), boxes(8 * n), tf.range(8 * n), [24, 24]),
    transform=lambda n: tf.contrib.image.rotate(photo(n), 0.3, "BILINEAR"),
    dense_warp=lambda n: tf.contrib.image.dense_image_warp(photo(n), normal(n, 96, 128, 2)),
    lanczos=lambda n: tf.raw_ops.ScaleAndTranslate(
        images=photo(n), size=[48, 64], scale=[0.5] * 2, translation=[0.0] * 2
    ),
)
cases(
    "images",
    **suffixed("down", applied("image.", "resize_bilinear resize_area", photos, size=[70, 90])),
    **applied("image.", "rgb_to_hsv hsv_to_rgb rgb_to_grayscale rgb_to_yuv flip_left_right rot90", photos),
    **applied("image.", "per_image_standardization total_variation", photos),
    **applied("image.", "adjust_contrast adjust_hue adjust_saturation", photos, lambda n: 0.3),
    **applied("image.", "sobel_edges", photo),
    **applied("image.", "ssim psnr", *[lambda n: uniform(n, 48, 48, 3)] * 2, max_val=1.0),
    resize_bytes=lambda n: image.resize_bilinear(fed(pixels(n)[None]), [112 * n, 112]),
    flip_bytes=lambda n: image.flip_left_right(fed(pixels(n))),
    to_bytes=lambda n: image.convert_image_dtype(photos(n), tf.uint8, saturate=True),
    glimpse=lambda n: image.extract_glimpse(photos(n), [32, 32], uniform(2 * n, 2, high=0.3)),
    draw_boxes=lambda n: image.draw_bounding_boxes(photos(n), boxes(2 * n, 10)),
    distorted_box=lambda n: image.sample_distorted_bounding_box([300, 400, 3], boxes(1, 3 * n), seed=1),
    suppression=lambda n: image.non_max_suppression(boxes(1000 * n), scores(1000 * n), 100),
    soft_suppression=lambda n: image.non_max_suppression_with_scores(
        boxes(300 * n), scores(300 * n), 50, soft_nms_sigma=0.5
    ),
    combined_suppression=lambda n: image.combined_non_max_suppression(boxes(n, 300, 1), scores(n, 300, 10), 20, 50),
    components=lambda n: tf.contrib.image.connected_components(fed(pixels(n)[..., 0] > 100)),
    bipartite_match=lambda n: tf.contrib.image.bipartite_match(scores(20, 200 * n), -1.0),
)
cases(
    "codecs",
    decode_jpeg=lambda n: image.decode_jpeg(encoded("jpeg")(n), dct_method="INTEGER_ACCURATE"),
    decode_and_crop_jpeg=lambda n: unchecked(image.decode_and_crop_jpeg(encoded("jpeg")(n), [8, 8, 80 * n, 96])),
    jpeg_shape=lambda n: image.extract_jpeg_shape(encoded("jpeg")(n)),
    decode_png=lambda n: image.decode_png(encoded("png")(n)),
    decode_bmp=lambda n: image.decode_bmp(encoded("bmp")(n)),
    decode_gif=lambda n: unchecked(image.decode_gif(encoded("gif")(n))),  # the palette depends on Pillow's version
    encode_jpeg=lambda n: unchecked(image.encode_jpeg(fed(pixels(n)))),
    encode_png=lambda n: unchecked(image.encode_png(fed(pixels(n) // 32))),
    encode_wav=lambda n: tf.audio.encode_wav(uniform(16000 * n, 2), 16000),
    decode_wav=lambda n: tf.audio.decode_wav(tf.audio.encode_wav(uniform(16000 * n, 2), 16000)),
)

sound = lambda n: normal(n, 16000)
cases(
    "signal",
    **applied("signal.", "fft ifft", lambda n: complexes(32 * n, 1024)),
    **applied("signal.", "fft2d irfft2d", lambda n: complexes(2 * n, 128, 65)),
    **applied("signal.", "rfft dct idct", lambda n: normal(32 * n, 1024)),
    **applied("signal.", "fft3d", lambda n: complexes(n, 16, 32, 32)),
    **applied("signal.", "fftshift", matrix),
    inverse_stft=lambda n: tf.signal.inverse_stft(complexes(n, 98, 257), 400, 160),
    overlap_and_add=lambda n: tf.signal.overlap_and_add(normal(4 * n, 98, 400), 160),
    mfccs=lambda n: tf.signal.mfccs_from_log_mel_spectrograms(normal(4 * n, 98, 80)),
    spectrogram=lambda n: tf.raw_ops.AudioSpectrogram(input=normal(16000 * n, 1), window_size=480, stride=160),
    mfcc=lambda n: tf.raw_ops.Mfcc(spectrogram=uniform(1, 98 * n, 257), sample_rate=16000),
)
differentiable(
    "signal",
    frame=lambda n: tf.signal.frame(sound(4 * n), 400, 160),
    stft=lambda n: tf.abs(tf.signal.stft(sound(n), 400, 160)),
)
