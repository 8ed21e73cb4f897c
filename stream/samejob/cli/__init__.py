"""The `samejob` command."""
