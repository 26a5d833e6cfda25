"""Conversations in, summaries out, and the check of one against the other."""
