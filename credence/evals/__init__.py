"""Measures of summaries, and reports on runs."""
