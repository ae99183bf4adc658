"""Kiro's three session stores: V3 (CLI 3 and IDE 1), V2, and Classic."""
