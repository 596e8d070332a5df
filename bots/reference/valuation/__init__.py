"""What deeds, groups, exchanges and shares are worth to a reference bot."""
