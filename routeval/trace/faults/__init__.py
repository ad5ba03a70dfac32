"""The repairs of the winning reading, as faults that someone at that corner could check."""
