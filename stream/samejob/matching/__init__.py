"""The window, the scorers and the verdicts. No I/O and no clock."""
