"""`slim.model_analyzer`: the sizes of a model's variables."""

from collections.abc import Iterable
from typing import Any

from fuseflow.exports import export


@export("contrib.slim.model_analyzer.tensor_description")
def tensor_description(var: Any) -> str:
    """The type and shape of a tensor, as in "(float32 3x4)"."""
    return f"({var.dtype.name} {'x'.join(str(size) for size in var.shape)})"


@export("contrib.slim.model_analyzer.analyze_vars")
def analyze_vars(variables: Iterable[Any], print_info: bool = False) -> tuple[int, int]:
    """The total number of elements and of bytes. With `print_info`, it also prints those of each variable."""
    lines, elements, size = ["-" * 9, "Variables: name (type shape) [size]", "-" * 9], 0, 0
    for var in variables:
        count = var.shape.num_elements() or 0
        elements, size = elements + count, size + count * var.dtype.size
        lines.append(f"{var.name} {tensor_description(var)} [{count}, bytes: {count * var.dtype.size}]")
    if print_info:
        print(*lines, f"Total size of variables: {elements}", f"Total bytes of variables: {size}", sep="\n")
    return elements, size
