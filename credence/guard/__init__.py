"""The guard: reading prompts for claims, and looking for their values in what an agent writes."""
