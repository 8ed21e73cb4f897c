"""Bytes, files and scrapers' shapes become postings."""
