"""The release's number. The package's metadata, `arena --version` and the MCP server tell it."""

VERSION = "2.0.0"
