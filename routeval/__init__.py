"""Grade free-text directions on OpenStreetMap."""

__version__ = "0.1.0"
