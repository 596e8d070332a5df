"""How far `--estimate` is from a real run."""
