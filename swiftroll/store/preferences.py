"""What the window remembers from one launch to the next."""

from contextlib import suppress

from pydantic import BaseModel, ConfigDict

from swiftroll.errors import UserError
from swiftroll.store import files
from swiftroll.store.archive import RUNS

PATH = RUNS / "window.json"


class Preferences(BaseModel):
    model_config = ConfigDict(defer_build=True)

    light: bool = False
    introduced: set[str] = set()
    """The games whose introduction has been dismissed."""

    @classmethod
    def load(cls) -> Preferences:
        with suppress(UserError, *files.DAMAGE):
            return cls.model_validate_json(files.read(PATH))
        return cls()

    def save(self) -> None:
        # A read-only folder should not spoil the lesson.
        with suppress(files.WriteError, OSError):
            RUNS.mkdir(exist_ok=True)
            files.write(PATH, self.model_dump_json().encode())
