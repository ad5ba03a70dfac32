"""A town to move through, junction by junction: the world, its tasks, and the agents that try them."""
