"""Everything that plays a seat: reference bots, LLM seats, the simulator and the MCP client."""

import arena  # noqa: F401 (it chooses the build, for this package too)
