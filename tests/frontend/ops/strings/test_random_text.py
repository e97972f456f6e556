from recording import recorded_test

test_as_in_tensorflow = recorded_test(__file__)
