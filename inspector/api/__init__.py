"""The HTTP endpoints. `inspector.api:app` serves them alone."""

from inspector.api.endpoints import app

__all__ = ["app"]
