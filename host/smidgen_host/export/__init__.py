"""Models as stand-alone MicroPython modules. docs/export.md compares the three forms."""

from .module import FORMS, Module, export

__all__ = ["FORMS", "Module", "export"]
