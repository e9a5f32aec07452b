"""The libraries of invented papers in `data/papers`: how to build them, and to judge answers."""
