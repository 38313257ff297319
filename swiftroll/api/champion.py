"""The champion as Python's users get it: it can also act, be saved and draw itself."""

import os
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from swiftroll.api.arguments import Name, require_whole_number
from swiftroll.api.player import Player
from swiftroll.config.home import expand_home
from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import figure
from swiftroll.engine.playing.courses import PUBLIC_COURSES
from swiftroll.engine.playing.wrapped import Translation, WrapsTask
from swiftroll.engine.policy import data_of
from swiftroll.engine.runs import champion as engine
from swiftroll.errors import GameError, UserError
from swiftroll.plots.brain import picture_of
from swiftroll.plots.picture import Png
from swiftroll.store import champions, files, outputs
from swiftroll.store.archive import is_run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CHAMPION_FILE = b'"format": "swiftroll-champion"'


class Champion(engine.Champion):
    """The best player of a run. `score` is its mean on the unseen courses that chose it."""

    @classmethod
    def of(cls, champion: engine.Champion) -> Self:
        """The same player, at the start of an episode of its own."""
        return cls(*(getattr(champion, field.name) for field in fields(champion)))

    def act(self, observation: Any) -> Any:
        """The action for one observation: an index into `actions`, or an array for parts.

        For a Gymnasium task, both are the task's own. Call `reset` before each episode.
        """
        if (translation := self._translation) is None:
            return self._player.act(observation)
        try:
            inputs = translation.inputs(observation)
        except GameError as error:
            raise UserError(f"The champion of {self.setup.title} was given {error}.") from None
        return translation.action(self._player.act(inputs))

    def reset(self, course: int = 0) -> None:
        """Begin an episode, with a blank memory. A table breaks ties by the course's number."""
        require_whole_number("course", course, 0, PUBLIC_COURSES - 1)
        self._player.reset(course)

    @cached_property
    def _player(self) -> Player:
        return Player(self.setup, self.policy)

    @cached_property
    def _translation(self) -> Translation | None:
        game = self.setup.sample
        return game.translation() if isinstance(game, WrapsTask) else None

    @property
    def weights(self) -> Floats:
        """A copy of a network's weights, as one vector, or of a table, as (actions, states)."""
        data = data_of(self.policy)
        if "weights" not in data and "values" not in data:
            raise UserError(f"{type(self.policy).__name__}.to_data holds no 'weights'.")
        # A graph keeps its loops and its biases apart from its links.
        apart = [data["loops"]["weights"], data["biases"]] if "loops" in data else []
        return np.concatenate(
            [data["weights" if "weights" in data else "values"], *apart], dtype=np.float32
        )

    def save(self, path: Name, *, overwrite: bool = False) -> Path:
        """Write a champion file. It replaces an earlier one, but no other file unless asked to."""
        with files.explaining_refusals():
            file = expand_home(os.fspath(path))
            outputs.require_free(file, b"", overwrite=True)
            if not overwrite and (loss := _what_would_be_lost(file.resolve())):
                raise UserError(f"{file} is {loss}. Choose another name, or give overwrite=True.")
            champions.save(self, file.resolve())
        return file

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw its network or table, on these axes or in a new pyplot figure."""
        if picture := picture_of(self):
            return picture.plot(ax)
        raise UserError(f"{type(self.policy).__name__} needs an `explain` method, to be drawn.")

    def _repr_png_(self) -> Png | None:
        picture = picture_of(self)
        return picture.png() if picture else None

    def __repr__(self) -> str:
        return (
            f"<Champion of {self.setup.title}: a {self.policy.kind} from generation "
            f"{self.generation} of {self.trainer}, scoring {figure(self.score)} "
            f"{self.setup.kind.unit}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        # A copy must not share the episode that this one is in.
        return {field.name: getattr(self, field.name) for field in fields(self)}


def _what_would_be_lost(file: Path) -> str:
    content = files.read(file) if file.exists() else b""
    if content and _CHAMPION_FILE not in content[:100]:
        return "not a champion file"
    in_run = file.name == champions.NAME and is_run(file.parent)
    if content and (in_run or file.parent == champions.SHIPPED):
        return "a run's own champion" if in_run else "a champion that ships"
    return ""
