"""Smidgen on the computer."""
