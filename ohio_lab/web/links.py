"""The secret part of each link, kept beside the saved game so that links outlast a restart."""

import secrets
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import write_file, writing

TOKEN_BYTES = 16
OWNER_ONLY = 0o600


class Visitor(NamedTuple):
    """Whoever holds a link. A guest may keep score and ask, as anyone may, but has no seat."""

    role: Literal["host", "guest", "player"]
    name: str = ""


HOST, GUEST = Visitor("host"), Visitor("guest")


def new_token() -> str:
    return secrets.token_hex(TOKEN_BYTES)


class Links(BaseModel):
    format: Literal[1] = 1
    game: str  # the name of the file, in the same folder, that holds the table's latest game
    seats: dict[str, str]  # by person
    host: str = Field(default_factory=new_token)
    guests: str = Field(default_factory=new_token)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        with writing(path):
            data = path.read_bytes() if path.exists() else b""
        try:
            return cls.model_validate_json(data) if data else None
        except ValidationError:
            raise InputError(
                f"The links in {path} cannot be read. Delete that file to get new links."
            ) from None

    def save(self, path: Path) -> None:
        with writing(path):
            path.touch(OWNER_ONLY)
        write_file(path, self.model_dump_json(), is_claimed=True)  # which keeps the mode

    @property
    def tokens(self) -> dict[Visitor, str]:
        seats = {Visitor("player", name): token for name, token in self.seats.items()}
        return {HOST: self.host, GUEST: self.guests} | seats

    def holder_of(self, token: str) -> Visitor | None:
        """Find whose token this is, in a time that does not tell how near a wrong one came."""
        given = token.encode(errors="replace")
        found = [v for v, own in self.tokens.items() if secrets.compare_digest(own.encode(), given)]
        return found[0] if found else None
