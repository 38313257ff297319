"""What happens round any tower: bullets fly, enemies fall, and the tower takes damage."""

from collections.abc import Sequence
from typing import Any

from swiftroll import TeamGame

from .enemies import Body
from .gun import Gun
from .settings import LONG_AGO, TICK_RATE, ArenaRules
from .squads import Formation


class Arena(TeamGame):
    tick_rate = TICK_RATE
    rules: ArenaRules
    gun: Gun
    enemies: Sequence[Body]
    squads: Sequence[Formation[Any]]

    def start(self) -> None:
        self.health = self.rules.tower_health
        self.kills = 0
        self.last_hit_at = self.last_miss_at = self.last_kill_at = LONG_AGO

    def move_bullets(self) -> None:
        """One hit kills. Bullets fly at the same time, so two may be spent on one enemy."""
        for bullet in reversed(self.gun.bullets):
            victim = bullet.fly(self.gun.bullet_speed, self.rules, self.enemies)
            if victim is not None:
                victim.killed_at = self.last_kill_at = self.frame
            if victim is not None or bullet.is_outside():
                self.gun.bullets.remove(bullet)
        if self.last_kill_at == self.frame:
            self.remove_the_dead()

    def remove_the_dead(self) -> None:
        for enemy in self.enemies:
            if enemy.killed_at == self.frame:
                if enemy.state == "in squad":
                    self.squads[enemy.slot].lose(enemy)
                enemy.state = "gone"
                self.kills += 1

    def damage_tower(self, damage: int) -> None:
        self.health = max(self.health - damage, 0)

    def wave_is_over(self) -> bool:
        """Once every enemy is dead or gone, and their last shots have landed."""
        all_gone = all(enemy.state == "gone" for enemy in self.enemies)
        return all_gone and all(squad.shot is None for squad in self.squads)

    def command(self, command: list[Any]) -> None:
        self.gun.obey(command, self.frame)
