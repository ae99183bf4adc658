"""Readers that turn each host's transcripts into the same few kinds of item."""
