"""Steps to the cheapest reading on the map, whose repairs become findings."""
