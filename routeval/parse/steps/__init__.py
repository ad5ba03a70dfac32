"""Text to steps. Nothing here knows a map."""
