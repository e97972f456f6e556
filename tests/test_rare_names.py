"""Public functions that no family's own tests call."""

from recording import recorded_test

test_as_in_tensorflow = recorded_test(__file__, 1e-4)
