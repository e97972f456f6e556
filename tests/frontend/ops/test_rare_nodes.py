from three_ways import three_tests

theirs, _, test_imported, _ = three_tests(__file__)
