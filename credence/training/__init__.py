"""SFT, then DPO, from a recipe into a run folder."""
