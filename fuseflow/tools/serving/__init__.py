"""`fuseflow serve`: TensorFlow Serving's REST API.

`server` speaks HTTP, `versions` keeps the right versions of a model loaded, and `servable` is one of them. `methods`
answers a request with it, in the JSON of `json_values`. Only `server` and `json_values` import the `serve` extra.
"""
