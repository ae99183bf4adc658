"""Knowledge in and out: import, export, sharing with a team, and syncing between machines."""
