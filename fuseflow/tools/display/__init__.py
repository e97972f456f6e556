"""Pictures of graphs, and what Jupyter shows of the compiler's objects. Internal.

`outline` sorts ops into scopes, `layout` places the boxes of one scope, `svg` and `page` draw them, and `drawing` is
the way in. `notebook` has the listings. It imports nothing else of ours, but for annotations.
"""
