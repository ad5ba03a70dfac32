"""Text to cues: the longest match among a language's phrases, its quantities, the map's names and shapes of names."""
