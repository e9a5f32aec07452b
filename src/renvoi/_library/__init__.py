"""The library: keeping the store in step with the user's documents."""
