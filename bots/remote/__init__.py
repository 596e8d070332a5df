"""Plays a seat on another server, as an MCP client."""
