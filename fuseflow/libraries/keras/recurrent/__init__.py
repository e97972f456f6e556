"""Keras's recurrent layers: the cells, `RNN`, which runs one, and the layers that come with a cell of their own."""
