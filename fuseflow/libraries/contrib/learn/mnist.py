"""MNIST under the names of `tf.contrib.learn.datasets`. The tutorial's reader serves them."""

from fuseflow.exports import export, export_names
from fuseflow.formats.files import Path
from fuseflow.libraries.tutorials import mnist


def load_mnist(train_dir: Path = "MNIST-data") -> mnist.Datasets:
    return mnist.read_data_sets(train_dir)


@export("contrib.learn.datasets.load_dataset")
def load_dataset(name: str, size: str = "small", test_with_fake_data: bool = False) -> mnist.Datasets:
    """MNIST, from the folder "MNIST-data". The other arguments concern other data sets."""
    if name != "mnist":
        raise NotImplementedError(f"load_dataset has only mnist, not {name!r}. scikit-learn has iris and others")
    return load_mnist()


_SPACES = "contrib.learn.datasets.mnist", "contrib.learn.python.learn.datasets.mnist"
export_names(__name__, "load_mnist", *_SPACES)
export_names(mnist.__name__, "DataSet dense_to_one_hot extract_images extract_labels read_data_sets", *_SPACES)
