"""Fitting the pair model to labelled pairs, and checking it on employers it has not seen."""
