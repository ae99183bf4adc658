"""One short script per lifecycle event. `main.py` runs them."""

import gc

# Importing is most of a hook's work. It makes many objects and no garbage, so collections only slow it.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
