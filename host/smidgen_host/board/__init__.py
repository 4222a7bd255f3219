"""Reaching MicroPython: a real board, an emulated one or the unix port."""
