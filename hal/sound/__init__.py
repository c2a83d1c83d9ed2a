"""The PC speaker, and the samples and tunes that are made with it."""
