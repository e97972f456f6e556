"""From the ops that one run needs to tensor IR: pruning, the order of blocking ops, and the step's inputs."""
