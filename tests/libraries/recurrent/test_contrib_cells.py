from recording import recorded_test

test_agrees_with_tensorflow = recorded_test(__file__)
