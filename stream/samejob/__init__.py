"""A streaming duplicate detector for job postings."""
