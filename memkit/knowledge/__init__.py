"""Notes: their files, their index, and the rules for changing them."""
