"""WLGCN and its training, on arrays. Importing a module other than `settings` imports torch."""
