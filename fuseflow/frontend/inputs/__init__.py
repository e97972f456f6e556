"""Input pipelines built on queues: the queues, the threads that fill them, readers, batching and look-up tables."""
