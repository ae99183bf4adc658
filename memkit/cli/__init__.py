"""The commands. Each parses, calls the library and prints."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # importing and parsing make many objects, and hardly any cycles
gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
