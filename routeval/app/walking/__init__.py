"""Running episodes: their tasks, their agents, their folder, and the pages served while they run."""
