"""What people do with verdicts: review them, look jobs up, and refit the scorer."""
