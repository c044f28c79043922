"""Arrays to arrays: similarities, the methods and their evaluation. No I/O."""
