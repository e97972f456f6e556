import numpy as np
from helpers import fed
from scipy import ndimage

import fuseflow as tf


def test_winding_regions_are_numbered_in_the_order_of_their_first_pixels():
    images = np.random.default_rng(0).random((3, 40, 30)) < 0.6
    within_an_image = np.pad(ndimage.generate_binary_structure(2, 1)[None], [(1, 1), (0, 0), (0, 0)])
    want = ndimage.label(images, within_an_image)[0]
    np.testing.assert_array_equal(fed(tf.contrib.image.connected_components, images), want)
