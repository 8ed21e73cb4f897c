"""Open jobs, ranked for a résumé."""
