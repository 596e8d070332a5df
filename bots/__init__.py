"""Everything that plays a seat: reference bots, LLM seats, the simulator and the MCP client."""
