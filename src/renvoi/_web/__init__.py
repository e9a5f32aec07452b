"""The web: providers, a guarded fetcher, and pages read into the same passages as documents."""
