"""Variables: the class, the ops that change one, their collections, and sharing by name through scopes.

It imports the graph core, and the op families as modules, since those import it in turn.
"""
