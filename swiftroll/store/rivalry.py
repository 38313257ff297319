"""A two-sided run's pools, grid and other side, as part of a checkpoint."""

from swiftroll.engine.arrays import Data
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.history import RivalryState, Snapshot
from swiftroll.engine.runs.league import League, Member
from swiftroll.store import champions


def to_data(state: RivalryState) -> Data:
    league, rival = state
    pools = {"own": league.own, "rivals": league.rivals or ()}
    data: Data = {
        name: {str(one.generation): champions.policy_to_data(one.policy) for one in pool}
        for name, pool in pools.items()
    }
    data["grid"] = [[*pair, score] for pair, score in league.grid.items()]
    if rival and rival.champion:
        champion = champions.to_data(rival.champion)
        data["rival"] = {"rng": rival.rng, "trainer": rival.trainer, "champion": champion}
    return data


def from_data(data: Data, config: Config, generation: int) -> RivalryState:
    def pool(name: str, setup: GameSetup) -> tuple[Member, ...]:
        if not data[name]:
            raise ValueError("a pool of opponents is empty")
        stored = data[name].items()
        return tuple(
            Member(int(age), champions.policy_from_data(one, setup)) for age, one in stored
        )

    grid = {(int(own), int(other)): float(score) for own, other, score in data["grid"]}
    if not config.has_rival:
        return RivalryState(League(pool("own", config.setup), None, grid), None)
    theirs, stored = config.for_rival(), data["rival"]
    champion = champions.from_data(stored["champion"])
    rival = Snapshot(generation, theirs, stored["rng"], stored["trainer"], champion)
    return RivalryState(
        League(pool("own", config.setup), pool("rivals", theirs.setup), grid), rival
    )
