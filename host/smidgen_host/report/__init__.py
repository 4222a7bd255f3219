"""One self-contained HTML page about a model and how it did on held-out rows."""

from .page import Trial, write_report

__all__ = ["Trial", "write_report"]
