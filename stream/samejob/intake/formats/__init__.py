"""A reader for each file format. Each yields records and says where they stood."""
