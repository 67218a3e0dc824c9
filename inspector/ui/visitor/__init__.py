"""What the server holds for one visitor."""
