"""Measuring scorers against labelled pairs of postings."""
