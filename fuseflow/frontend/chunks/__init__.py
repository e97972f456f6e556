"""Many elements of an input pipeline at a time, for datasets and for queue runners.

columns.py   a chunk of consecutive elements, with a column for each component
programs.py  a function of one element, as stages that each take a whole chunk
loops.py     the stages that are compiled: one native loop over the elements
hosts.py     the stages that are host calls, of which many take all the elements in one
frames.py    the columns and sizes of one run of a program
costs.py     how large a chunk should be
"""
