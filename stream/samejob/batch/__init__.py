"""Scoring whole files, in bounded memory and on two cores."""
