"""What requests pass and routes use: the guard, rate limits, authentication and bodies."""
