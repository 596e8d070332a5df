"""The shape of a JSON value: which fields it has, at every depth. A later release may add more."""

import gzip
import json
from pathlib import Path

RELEASES = sorted(Path(__file__).parent.glob("release-*"))


def pinned(release, name):
    """The contents of one of a release's pin files."""
    data = (release / name).read_bytes()
    return json.loads(gzip.decompress(data) if name.endswith(".gz") else data)


def shape_of(value, shape=None):
    """Add a value's fields to a shape. The items of a list share one shape."""
    shape = {} if shape is None else shape
    if isinstance(value, list):
        for item in value:
            shape_of(item, shape)
    elif isinstance(value, dict):
        for name, inner in value.items():
            shape_of(inner, shape.setdefault(name, {}))
    return shape


def cut_to(shape, value):
    """The value without the fields that the shape lacks."""
    if isinstance(value, list):
        return [cut_to(shape, item) for item in value]
    if isinstance(value, dict):
        return {name: cut_to(shape[name], value[name]) for name in value if name in shape}
    return value


def losses(old, new, path=""):
    """Where `new` lacks or changes something of `old`. New keys and list items are no loss."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from losses(old[key], new[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        yield from (f"{path} has lost {item}" for item in old if item not in new)
    elif old != new:
        yield f"{path} was {old!r} and is {new!r}"
