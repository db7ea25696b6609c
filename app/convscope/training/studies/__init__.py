"""Short training runs that each test one claim. The pages plot what they record."""
