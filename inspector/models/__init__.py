"""Models: the catalog, their files and their vocabularies."""
