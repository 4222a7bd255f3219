"""Ensembles: members as they are stored, and their vote."""
