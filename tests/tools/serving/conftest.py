import importlib.util

collect_ignore_glob = [] if all(map(importlib.util.find_spec, ("orjson", "starlette", "uvicorn"))) else ["*.py"]
