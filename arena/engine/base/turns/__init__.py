"""The course of a turn: rolling, choices, standing orders and whose turn is next."""
