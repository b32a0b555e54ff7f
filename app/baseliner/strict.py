"""The base of every record that is read from a file."""

from pydantic import BaseModel, ConfigDict


class Strict(BaseModel):
    # Unknown keys are refused: a misspelt setting must not silently leave the default in force.
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )
