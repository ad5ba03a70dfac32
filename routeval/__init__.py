"""Grade free-text directions on OpenStreetMap."""
