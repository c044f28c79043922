"""Files to typed records. Readers know formats; they never touch the database."""
