"""The model behind luck adjustment: a win model that also knows how each seat plays."""
