"""Reproducing the sampling paper: `python -m tools.paper DATA`."""
