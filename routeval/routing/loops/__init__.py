"""The order in which to visit a set of stops."""
