"""The optional money rules: loans, corporations, mortgages and selling buildings."""
