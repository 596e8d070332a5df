"""Says how to get an optional part of the arena."""


def needs_extra(what: str, extra: str) -> str:
    """Return the message for something that cannot run until that extra is installed."""
    return (
        f'{what} needs the extra "{extra}". Install the arena again with it: '
        f'in a clone, pip install ".[{extra}]"; from a git address, '
        f'pip install "mortgage-arena[{extra}] @ git+ADDRESS".'
    )
