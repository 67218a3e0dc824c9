"""Parts of pages, each with its own widgets."""
