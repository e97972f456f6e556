"""`tf.contrib`: its much-used parts. Each module of this package is imported when it is first named."""

import importlib
import pkgutil
from typing import Any


def __dir__() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"fuseflow lacks tf.contrib.{name}")
    return importlib.import_module(f"{__name__}.{name}")
