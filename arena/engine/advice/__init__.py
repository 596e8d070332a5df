"""What the engine tells a seat about its position. It is worked out only when it is shown."""
