"""Text to steps. Nothing here knows any geometry."""
