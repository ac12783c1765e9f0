"""The judges, the measures and the report."""
