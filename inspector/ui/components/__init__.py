"""What the page is drawn with: our own components, and small pieces of markup."""
