"""The server's process: its socket, signals and garbage collection."""
