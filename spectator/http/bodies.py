"""Reads what a request sends, and refuses a mistake by name."""

from codecs import BOM_UTF8
from typing import TypeVar

import orjson
from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.requests import Request

from arena.engine.errors import bad_payload, did_you_mean, quoted
from arena.engine.model.definition import Json


class Body(BaseModel):
    """The base of every request body's model. It takes no unknown field and converts no type."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


B = TypeVar("B", bound=Body)


async def read_object(request: Request) -> Json:
    """Return the body as a JSON object, or raise ActionError. No body is an empty object."""
    # orjson refuses NaN, lone surrogates and all but UTF-8, and also the mark that Windows adds.
    body = (await request.body()).removeprefix(BOM_UTF8)
    try:
        data = orjson.loads(body.strip() or b"{}")
    except orjson.JSONDecodeError as error:
        raise bad_payload(f"The body is not JSON: {error}.") from None
    if not isinstance(data, dict):
        raise bad_payload("The body must be a JSON object.")
    return data


async def read_body(request: Request, model: type[B]) -> B:
    """Return the body as that model. As in the tools, nulls and testDice count as left out."""
    given = {name: v for name, v in (await read_object(request)).items() if v is not None}
    given.pop("testDice", None)
    known = [field.alias or name for name, field in model.model_fields.items()]
    for name in given.keys() - known:
        raise bad_payload(f"There is no field {quoted(name)}. {did_you_mean(name, known)}")
    try:
        return model.model_validate(given)
    except ValidationError as error:
        # Pydantic's own text repeats the value, which may be a password.
        problem = error.errors()[0]
        field = ".".join(str(part)[:40] for part in problem["loc"])
        # Its text for a nested body names our class.
        wanted = "Input should be an object" if problem["type"] == "model_type" else problem["msg"]
        raise bad_payload(f"{field}: {wanted}.") from None


def query_count(request: Request, name: str, default: int) -> int:
    """Return a whole number from the query string, or raise ActionError."""
    given = request.query_params.get(name) or str(default)
    if not (given.isascii() and given.isdigit() and len(given) <= 9):
        raise bad_payload(f"{name} must be a whole number, 0 or more, not {quoted(given)}.")
    return int(given)
