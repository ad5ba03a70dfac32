"""Reference routes and distance matrices, from the built-in router, OSRM or Valhalla."""
