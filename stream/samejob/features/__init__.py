"""What a posting says, in the form that matching compares."""
