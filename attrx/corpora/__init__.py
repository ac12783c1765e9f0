"""Training text: downloaded, or the user's own."""
