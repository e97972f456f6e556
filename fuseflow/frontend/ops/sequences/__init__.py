"""Ops on sequences: CTC, edit distance, the paths of a beam search, and whole recurrent layers."""
