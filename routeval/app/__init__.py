"""The grader that joins the stages, and the ways in: commands, batches, the service and the reward."""
