"""The Session: finds or compiles the step that a run asks for, checks its feeds and calls it.

This is the one package that joins `frontend`, `passes` and `backends`.
"""
