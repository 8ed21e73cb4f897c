"""Measures the ways of ranking against people's rankings."""
