"""The street network: extract, OSMnx graph, search index and cache."""
