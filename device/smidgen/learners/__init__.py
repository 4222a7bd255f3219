"""Learners: each turns one weighted sample into one member, in small steps."""
