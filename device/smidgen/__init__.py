"""Smidgen on the board."""
