"""The client and wire format of each model provider.

To add a provider, subclass `provider.Provider` in a file of its own, list it in `vendors.VENDORS`,
and add its name to `arena.players.spec.PROVIDERS`.
"""
