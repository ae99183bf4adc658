"""Accounts of the memory: the page, status, decisions, the changelog, the project map and routines."""
