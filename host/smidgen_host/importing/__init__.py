"""Models that were trained elsewhere, as models that a board runs."""

from .forests import from_sklearn

__all__ = ["from_sklearn"]
