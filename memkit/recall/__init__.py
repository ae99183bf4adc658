"""Bringing knowledge back: the brief, reminders and search."""
