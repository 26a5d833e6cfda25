"""Training the summariser and the small models."""

from credence.settings import choose_one_gpu

choose_one_gpu()
