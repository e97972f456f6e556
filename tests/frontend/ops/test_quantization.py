from three_ways import three_tests

theirs, test_as_program, test_imported, test_exported = three_tests(__file__)
