"""`tf.version`: that of the TensorFlow whose API fuseflow has, since programs choose their code by it."""

from fuseflow.exports import export_names

VERSION = "1.15.5"
GIT_VERSION = "v1.15.5-fuseflow"
COMPILER_VERSION = "none"  # fuseflow has no C++, and so no ABI either
CXX11_ABI_FLAG = MONOLITHIC_BUILD = 0
GRAPH_DEF_VERSION = 134
GRAPH_DEF_VERSION_MIN_CONSUMER = GRAPH_DEF_VERSION_MIN_PRODUCER = 0

export_names(__name__, "COMPILER_VERSION GIT_VERSION VERSION", "", "version")
export_names(__name__, "GRAPH_DEF_VERSION GRAPH_DEF_VERSION_MIN_CONSUMER GRAPH_DEF_VERSION_MIN_PRODUCER", "", "version")
export_names(__name__, "CXX11_ABI_FLAG MONOLITHIC_BUILD", "")
export_names(__name__, "__compiler_version__=COMPILER_VERSION __git_version__=GIT_VERSION __version__=VERSION", "")
