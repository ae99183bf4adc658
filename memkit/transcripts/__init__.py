"""What the hosts' readers share, to turn any transcript into the same few kinds of item."""
