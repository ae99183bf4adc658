"""Keeping the memory true: the work list, the mechanical chores, dreams, and undo."""
