"""Training the two small encoders: the remark classifier and the value tagger."""
