"""Vocabularies: text to ids, and where each token lies in the text."""
