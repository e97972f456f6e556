"""The ops of neural networks, which `fuseflow.nn` and `fuseflow.losses` publish.

It may import the rest of the front end and `ir`. Other op families are imported as modules and used at call time.
"""
