"""Tasks in several processes, on Dask `distributed`. Only `network`, `same_user` and `nodes` import Dask.

A session's side is `client`, `steps` and `connections`, and a task's is `task`. `server` and `on_dask` start tasks, and
import the rest only then.
"""
