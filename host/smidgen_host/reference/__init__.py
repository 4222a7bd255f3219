"""The NumPy reference: the twin of each device module, under the same name, vectorised."""
