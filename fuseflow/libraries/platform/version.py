"""`tf.version`: that of the TensorFlow whose API fuseflow has, since programs choose their code by it."""

from fuseflow.exports import export_names

VERSION = "1.15.5"


export_names(__name__, "VERSION", "", "version")
export_names(__name__, "__version__=VERSION", "")
