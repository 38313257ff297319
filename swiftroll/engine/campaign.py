"""What a game offers if a person can hold out in it, wave after wave, against learners."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from swiftroll.engine.settings import Settings


class Offer(NamedTuple):
    name: str
    effect: str


class Campaign(Protocol):
    """One person's game. It sees worlds as plain Python, and changes none of them."""

    wave: int
    generations: int
    """How long the learners train before each wave."""

    @property
    def points(self) -> int: ...

    @property
    def is_lost(self) -> bool: ...

    def rules(self) -> Mapping[str, Any]:
        """How the coming wave's rules differ from the run's."""

    def ranked_under(self) -> Settings:
        """The rules that it began with, but for the model of the person. They name a best score."""

    def watch(self, world: Any) -> None:
        """After each frame of a wave."""

    def end_wave(self, world: Any) -> Mapping[str, Any]:
        """The rules for the learners to train under now: a model of the person."""

    def offers(self) -> Sequence[Offer]: ...

    def accept(self, offer: int) -> None:
        """One is taken between two waves."""

    def news(self, before: Sequence[Any], after: Sequence[Any]) -> list[str]:
        """What has changed, from finished worlds of the old champion and of the new one."""


@runtime_checkable
class HasCampaign(Protocol):
    @classmethod
    def campaign(cls, rules: Any) -> Campaign | None:
        """A new one, if these rules have a person play."""


def campaign_of(kind: type, rules: object) -> Campaign | None:
    return kind.campaign(rules) if issubclass(kind, HasCampaign) else None
