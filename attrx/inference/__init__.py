"""Batching, decoding, and choosing among candidates. Imports nothing from training."""
