"""Editing files that belong to the user, so that every byte which is not memkit's stays."""
