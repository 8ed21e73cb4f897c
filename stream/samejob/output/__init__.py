"""What `scan -o` writes."""
