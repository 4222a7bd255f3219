"""Running the tests in firmware_tests/ on each MicroPython target, under pytest."""
