"""Methods: each gives the training loop its acceptance weight."""
