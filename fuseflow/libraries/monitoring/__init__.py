"""Sessions that look after a training run: initialising or restoring it, running hooks, saving as it goes."""
