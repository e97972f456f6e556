"""The `tf.*` namespaces, and serving them as `tensorflow`. It holds names, and none of the logic behind them.

`tf/` lists each namespace's names, for editors and for `namespaces.py`; `tools/generate_api.py` writes it. This package
may import `runtime` and the layers below that. It knows those above it only by name.
"""
