"""Models: the catalog, their files, loading them and their prices."""
