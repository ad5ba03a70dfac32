"""What each reply is, and which route of a transcript is graded."""
