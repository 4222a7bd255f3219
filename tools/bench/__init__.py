"""The speed benchmark: `python -m tools.bench`. docs/performance.md has its results."""
