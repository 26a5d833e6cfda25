"""Summaries that keep their doubt, and the pipeline that trains them."""
