"""How the `champion` borrows: on its own account, and through corporations."""
