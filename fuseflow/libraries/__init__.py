"""What is written on the public API, Session included. It may import `api` and the layers below that."""
