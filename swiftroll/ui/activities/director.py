"""What is on stage, and how a person steers it: playing, drawing, pausing and following."""

from dataclasses import replace

from swiftroll.engine.scene import Point, Sketchable
from swiftroll.errors import UserError
from swiftroll.store import champions
from swiftroll.ui.activities.base import Activity
from swiftroll.ui.activities.blinding import Blinding
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.playing import Playing, Race, among_ghosts, takeover
from swiftroll.ui.activities.sketching import Sketching, with_rule
from swiftroll.ui.activities.training import Past, Training
from swiftroll.ui.activities.watching import Watching


class Director:
    base: Training | Watching
    """What is on stage unless a person is playing or drawing."""

    def __init__(self) -> None:
        self.context = Context()
        self.speed_control, self.messages = self.context.speed_control, self.context.messages
        self.playing: Playing | None = None
        self.sketching: Sketching | None = None
        self.blinding: Blinding | None = None

    @property
    def activity(self) -> Activity:
        return self.playing or self._watched

    @property
    def _watched(self) -> Activity:
        """What a person who begins to play joins."""
        return self.sketching or self.base

    def _require_working_game(self) -> None:
        if self.base.failure:
            raise UserError(self.base.failure)

    def toggle_manual(self) -> None:
        self._require_working_game()
        base = self.base
        if self.playing:
            self.playing = None
        elif not base.scene.opponent:
            if isinstance(base, Training):
                self._play(Playing(self.context, among_ghosts(self._watched.playback)))
            else:
                self.race()
        elif isinstance(base, Past):
            raise UserError("The past cannot be played. Press End for the live run.")
        else:
            base.manual = not base.person_playing
            self.set_speed("1×" if base.manual else self.speed_control.speed)
            self.messages.say(base.scene.hint if base.manual else "The computer has taken over.")

    def take_over(self) -> None:
        self._require_working_game()
        playback = self._watched.playback
        if self.playing or self.base.scene.opponent:
            self.toggle_manual()
        elif not playback.rewind or not playback.focus_alive:
            raise UserError("There is nobody to take over from here. M plays from the start.")
        else:
            self._play(Playing(self.context, takeover(playback)))

    def race(self) -> None:
        self._require_working_game()
        if isinstance(self.playing, Race):
            self.playing = None
            return
        base, playback = self.base, self._watched.playback
        champion = base.champion
        if champion is None and champions.shipped(playback.episode.setup.name):
            champion = champions.load(champions.shipped(playback.episode.setup.name) or "")
            self.messages.say("This run has no champion yet, so you race the one that ships.")
        if champion is None:
            raise UserError("There is no champion to race until the first generation is validated.")
        if isinstance(base.scene, Sketchable):
            # The race is on what is drawn, wherever the champion won its title.
            rule = base.scene.sketch.rule
            drawn = getattr(playback.episode.setup.rules, rule)
            champion = replace(champion, setup=with_rule(champion.setup, rule, drawn))
        course = playback.episode.seeds[playback.course]
        self._play(Race(self.context, champion, course, opponent=base.scene.opponent))

    def _play(self, playing: Playing) -> None:
        self.playing, self.speed_control.paused = playing, False

    def toggle_sketch(self) -> None:
        self._require_working_game()
        if not self.sketching:
            self.sketching = Sketching(self.context, self.base.playback)
        elif not self.playing:
            self.sketching = None
        self.playing = None

    def draw_to(self, point: Point, *, done: bool) -> bool:
        """The mouse, held or let go over the stage. False if nobody is drawing with it."""
        if not self.sketching or self.playing:
            return False
        self.sketching.drag(point, done=done)
        return True

    def toggle_pause(self) -> None:
        self._require_working_game()
        self.speed_control.paused = not self.speed_control.paused

    def set_speed(self, speed: str) -> None:
        self._require_working_game()
        self.speed_control.speed, self.speed_control.paused = speed, False

    def step(self, frames: int) -> None:
        """Pause, and move a frame on or back."""
        self._require_working_game()
        activity = self.activity
        playback = activity.playback
        self.speed_control.paused = True
        if frames < 0 or playback.scrubbed:
            playback.scrub_to(playback.visible.frame + frames)
        elif activity.finished:
            activity.skip()
        else:
            activity.step()

    def skip(self) -> None:
        self._require_working_game()
        self.activity.skip()

    def scrub_to(self, frame: int) -> None:
        self._require_working_game()
        self.activity.playback.scrub_to(frame)

    def follow(self, player: int) -> None:
        self.activity.playback.follow(player)

    def follow_next(self, step: int) -> None:
        self._watched.playback.follow_next(step)

    def let_go(self) -> bool:
        """Stop playing, or following and blinding, or drawing. False if there was none of it."""
        playback = self._watched.playback
        if self.playing:
            self.playing = None
        elif self.blinding or playback.followed:
            self.blinding, playback.followed = None, False
        elif self.sketching:
            self.sketching = None
        else:
            return False
        return True

    def press_stage(self, *, down: bool) -> bool:
        """The mouse button, over the stage. False if nobody is playing with it."""
        player_input = self.context.player_input
        if not down or player_input.button_held:
            player_input.button_held = down
        elif self.activity.person_playing and not self.speed_control.paused:
            player_input.click()
        else:
            return False
        return True

    def blind(self, index: int) -> None:
        """Take an input away from the player in focus, or give it back."""
        self._require_working_game()
        playback = self.activity.playback
        inputs = (self.blinding.inputs if self.blinding else frozenset()) ^ {index}
        row, name = (
            playback.visible.row_of(playback.focus),
            self.activity.scene.player_name(playback.focus),
        )
        self.blinding = (
            Blinding(playback.visible, row, name, inputs) if inputs and row is not None else None
        )

    def blind_next(self) -> None:
        last = max(self.blinding.inputs) if self.blinding else -1
        self.blinding = None
        if last + 1 < len(self.activity.playback.episode.observations):
            self.blind(last + 1)
