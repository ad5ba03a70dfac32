"""One reader for each family of transcript formats. They know nothing of files or scenarios."""
