"""The rubric: findings and progress to a score."""
