"""Logging the samples that a board prints, as a table that Smidgen trains from."""
