"""The memory folder: its files, cache, journal and settings, and who may see what."""
