"""Text handling that knows nothing of memory folders or hosts."""
