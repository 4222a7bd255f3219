"""What the board and the host must agree on, in the Python that both can run."""
