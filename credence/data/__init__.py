"""The annotated corpus, and the preference triples built from it."""
