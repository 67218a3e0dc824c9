"""Formats that are a Jinja chat template."""
