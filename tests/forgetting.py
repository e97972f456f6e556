"""Lets a test compile as a fresh process would."""

import functools
import sys


def memos():
    modules = [module for name, module in sys.modules.items() if name.startswith(("fuseflow.ir", "fuseflow.passes"))]
    return {x for module in modules for x in vars(module).values() if isinstance(x, functools._lru_cache_wrapper)}


def forget():
    for memo in memos():
        memo.cache_clear()
