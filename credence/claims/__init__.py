"""Text to claims: sentences, values and the words that cast doubt. Standard library only."""
