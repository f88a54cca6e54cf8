"""What every table of `flawline.toml` has in common."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from flawline.errors import suggest

Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Section(BaseModel, frozen=True):
    """A table of the file. A misspelt setting would be ignored without a sign, so it is refused."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, given: Any) -> Any:
        if isinstance(given, dict) and cls.model_config.get("extra") != "allow":
            for name in given.keys() - cls.model_fields.keys():
                raise ValueError(f"{name!r} is not a setting.{suggest(name, cls.model_fields)}")
        return given
