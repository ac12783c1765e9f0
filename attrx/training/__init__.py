"""The six losses, the loop, and everything around a run."""
