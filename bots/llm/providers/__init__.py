"""The wire format of each model provider."""
