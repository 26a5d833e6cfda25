"""Coding agents: their hook protocols, and installing into them."""
