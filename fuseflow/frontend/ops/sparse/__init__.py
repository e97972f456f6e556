"""The ops on SparseTensors. Most are compositions of dense ops on the indices and values, and so have gradients."""

from fuseflow.frontend.ops.sparse import arithmetic, densities, layout, products
from fuseflow.frontend.ops.sparse.arithmetic import *
from fuseflow.frontend.ops.sparse.densities import *
from fuseflow.frontend.ops.sparse.layout import *
from fuseflow.frontend.ops.sparse.products import *

__all__ = [name for family in (arithmetic, densities, layout, products) for name in family.__all__]
