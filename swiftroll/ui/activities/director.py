"""What is on stage, and how a person steers it: playing, drawing, pausing and following."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.scene import Point, Sketchable
from swiftroll.errors import UserError
from swiftroll.store import champions
from swiftroll.ui.activities.base import Activity
from swiftroll.ui.activities.blinding import Blinding
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.lineup import Lineup
from swiftroll.ui.activities.playing import Joining, Playing, Race, among_ghosts, takeover
from swiftroll.ui.activities.sketching import Sketching, with_rule
from swiftroll.ui.activities.tours import BreedingTour, UpdateTour, tour_of
from swiftroll.ui.activities.training import Past, Training
from swiftroll.ui.activities.views import Racer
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
        self.lineup: Lineup | None = None
        self.tour: BreedingTour | UpdateTour | None = None
        self._was_paused = False

    def _clear_stage(self) -> None:
        """Of all but `base`."""
        self._close_tour()
        self.playing = self.sketching = self.blinding = self.lineup = None

    @property
    def activity(self) -> Activity:
        return self.playing or self.lineup or self._watched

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
        elif self.hold_out():
            return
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

    def hold_out(self) -> bool:
        """Begin a campaign, if the game has one under the rules of the live run."""
        return False

    def take_over(self) -> None:
        self._require_working_game()
        playback = self._watched.playback
        if self.base.scene.joining_hint and not isinstance(self.playing, Joining):
            self._play(Joining(self.context, self._champion(), playback.episode.seeds[0]))
        elif self.playing or self.base.scene.opponent:
            self.toggle_manual()
        elif not playback.rewind or not playback.focus_alive:
            raise UserError("There is nobody to take over from here. M plays from the start.")
        else:
            self._play(Playing(self.context, takeover(playback)))

    def race(self) -> None:
        self._require_working_game()
        if isinstance(self.playing, Race | Joining):
            self.playing = None
            return
        base, playback = self.base, self._watched.playback
        champion = self._champion()
        if isinstance(base.scene, Sketchable):
            # The race is on what is drawn, wherever the champion won its title.
            rule = base.scene.sketch.rule
            drawn = getattr(playback.episode.setup.rules, rule)
            champion = replace(champion, setup=with_rule(champion.setup, rule, drawn))
        course = playback.episode.seeds[playback.course]
        if champion.setup.sides and not base.scene.opponent:
            self._play(Joining(self.context, champion, course))
        else:
            self._play(Race(self.context, champion, course, opponent=base.scene.opponent))

    def _champion(self) -> Champion:
        if self.base.champion:
            return self.base.champion
        setup = self.base.playback.episode.setup
        shipped = champions.shipped(setup.name)
        if not shipped or (champion := champions.load(shipped)).setup.sides != setup.sides:
            raise UserError("There is no champion to race until the first generation is validated.")
        self.messages.say("This run has no champion yet, so you race the one that ships.")
        return champion

    def _play(self, playing: Playing) -> None:
        self._close_tour()
        self.playing, self.speed_control.paused = playing, False
        self.lineup = self.blinding = None

    def toggle_sketch(self) -> None:
        self._require_working_game()
        if not self.sketching:
            sketching = Sketching(self.context, self.base.playback)
            self._clear_stage()
            self.sketching = sketching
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
        if isinstance(self.tour, BreedingTour):
            return self.tour.go_to(self.tour.step + frames)
        activity = self.activity
        playback = activity.playback
        self.speed_control.paused = True
        if frames < 0 or playback.scrubbed:
            playback.scrub_to(playback.visible.frame + frames)
        elif self.tour:
            self.tour.next_update()
        elif activity.finished:
            activity.skip()
        else:
            activity.step()
        return None

    def skip(self) -> None:
        self._require_working_game()
        if isinstance(self.tour, BreedingTour):
            self.tour.next_generation()
        else:
            self.activity.skip()

    def scrub_to(self, frame: int) -> None:
        self._require_working_game()
        self.activity.playback.scrub_to(frame)

    def follow(self, player: int) -> None:
        self.activity.playback.follow(player)

    def follow_next(self, step: int) -> None:
        (self.lineup or self._watched).playback.follow_next(step)

    def let_go(self) -> bool:
        """Stop playing, racing, following or drawing. False if there was none of it."""
        playback = self._watched.playback
        if self.playing:
            self.playing = None
        elif self.tour or self.lineup:
            self._clear_stage()
        elif playback.followed:
            playback.followed = False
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

    def line_up(self, named: Mapping[str, Champion]) -> None:
        self.start_race([Racer(name, one.setup, one.policy) for name, one in named.items()])

    def start_race(self, racers: Sequence[Racer]) -> None:
        """On the course on stage. With nobody in it, the race is over."""
        self._require_working_game()
        playback = (self.lineup or self._watched).playback
        course = playback.episode.seeds[playback.course]
        lineup = Lineup(self.context, racers, course) if racers else None
        self._clear_stage()
        self.lineup, self.speed_control.paused = lineup, False

    def blind(self, index: int) -> None:
        """Take an input away from a twin of the player in focus, or give it back."""
        self._blind((self.blinding.inputs if self.blinding else frozenset()) ^ {index})

    def blind_next(self) -> None:
        index = max(self.blinding.inputs) + 1 if self.blinding else 0
        brain = self.activity.view().brain
        self._blind(frozenset([index] if brain and index < len(brain.inputs) else []))

    def _blind(self, inputs: frozenset[int]) -> None:
        self._require_working_game()
        player = self.blinding.player if self.blinding else self.activity.in_focus()
        if not (inputs and player):
            self.blinding = self.lineup = None
            return
        twin = player._replace(name="blinded twin", blind=tuple(sorted(inputs)))
        self.start_race([player, twin])
        self.blinding = Blinding(player, inputs)
        self.activity.playback.focus = player.setup.team_size

    # The algorithm at work

    def toggle_tour(self) -> None:
        self._require_working_game()
        if self.tour:
            return self._close_tour()
        if not isinstance(self.base, Training):
            raise UserError("Nobody is learning here. G starts a run.")
        self._clear_stage()
        self.tour = tour_of(self.base)
        if isinstance(self.tour, UpdateTour):
            self._was_paused = self.speed_control.paused
            self.base.playback.scrubbed = None
            self.step(1)
        return None

    def _close_tour(self) -> None:
        if isinstance(self.tour, UpdateTour):
            self.tour.close()
            self.speed_control.paused &= self._was_paused
        self.tour = None

    def go_to_step(self, step: int) -> None:
        if isinstance(self.tour, BreedingTour):
            self.tour.go_to(step)

    def other_child(self, step: int) -> None:
        if isinstance(self.tour, BreedingTour):
            self.tour.other_child(step)
