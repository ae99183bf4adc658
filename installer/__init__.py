"""Setting memkit up in a host, and taking it out again."""
