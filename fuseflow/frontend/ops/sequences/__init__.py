"""Ops on sequences of labels: CTC, edit distance and the paths of a beam search."""
