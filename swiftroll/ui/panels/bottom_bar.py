"""Speed, the timeline, and taking part."""

from collections.abc import Callable
from functools import partial

from swiftroll.ui import racing
from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.capture.camera import Camera
from swiftroll.ui.controls.speed import SPEEDS
from swiftroll.ui.drawing.gui import Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Part
from swiftroll.ui.panels.menu import Item, Menu
from swiftroll.ui.workbench import Workbench


def _generations(view: WindowView) -> tuple[int, int]:
    """The one on stage, and the one that stands for the live run."""
    live = len(view.run.record) + 1 if view.run else 1
    return view.population.rewound_to or live, live


class BottomBar(Part):
    def __init__(
        self,
        bench: Workbench,
        camera: Camera,
        record: Callable[[], None],
        pop_up: Callable[[Menu], None],
    ) -> None:
        super().__init__(bench)
        self._camera = camera
        self._record = record
        self._pop_up = pop_up
        self._race_button = Box(10, 10, 0, 0)
        self._dragged: int | None = None

    def redraw_key(self, view: WindowView) -> object:
        stage = view.stage
        state = stage.identity, stage.person_playing, view.speed, view.paused
        return state, _generations(view), self._dragged, self._camera.gif

    def shift(self, step: int) -> None:
        self.bench.rewind(_generations(self.bench.view())[0] + step)

    def choose_racers(self) -> None:
        racing_now = {standing.name for standing in self.bench.view().stage.standings}
        items = [Item("You against the champion", self.bench.race, "C")]
        for name, fetch in racing.candidates(self.bench).items():
            note = "take out of the race" if name in racing_now else "add to the race"
            toggle = partial(racing.toggle, self.bench, name, fetch)
            items.append(Item(name[:1].upper() + name[1:], toggle, note, name in racing_now))
        self._pop_up(Menu(items, self._race_button))

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        bench, stage = self.bench, view.stage
        gui.card(box)
        left, right, roomy = box.x + 9, box.right - 9, box.width >= 1000

        def take(widest: str, *, from_right: bool = False, gap: float = 5) -> Box:
            nonlocal left, right
            width = gui.button_width(widest)
            place = Box(right - width if from_right else left, box.y + 9, width, box.height - 18)
            left, right = (left, place.x - gap) if from_right else (place.right + gap, right)
            return place

        label = "Resume" if view.paused else "Pause"
        gui.button(
            take("Resume"),
            label,
            bench.toggle_pause,
            "Pause (P or Space)",
            on=view.paused,
            accent=theme.yellow,
        )
        gui.button(take("Step", gap=12), "Step", partial(bench.step, 1), "One frame ( . )")
        for key, speed in enumerate(SPEEDS, 1):
            tip = "Starts each generation at 1× and speeds up" if speed == "Auto" else "Speed"
            on = speed == view.speed
            place = take(speed, gap=12 if key == len(SPEEDS) else 3)
            gui.button(place, speed, partial(bench.set_speed, speed), f"{tip} ({key})", on=on)
        label = view.population.next_label
        gui.button(take(label), label, bench.skip, "Fast-forward to the next (N)")
        if roomy:
            gui.button(take("Restart"), "Restart", bench.restart, "Start again (R)")

        recording = self._camera.gif is not None
        label, tip = "Stop" if recording else "Record", "Record the window as a GIF (V)"
        gui.button(
            take("Record", from_right=True),
            label,
            self._record,
            tip,
            on=recording,
            accent=theme.red,
        )
        self._race_button = take("Race", from_right=True)
        tip = "Race the champion yourself (C), or race champions and generations (Shift+C)"
        on = stage.racing or bool(stage.standings)
        gui.button(self._race_button, "Race", self.choose_racers, tip, on=on)
        label = "Play yourself" if roomy else "Play"
        tip = f"Play yourself (M), or take over from the leader (Shift+M)\n{stage.scene.hint}"
        on = stage.person_playing and not stage.racing
        gui.button(take(label, from_right=True), label, bench.toggle_manual, tip, on=on)
        if view.run:
            self._timeline(gui, Box(left + 6, box.y, right - left - 12, box.height), view)

    def _timeline(self, gui: Gui, box: Box, view: WindowView) -> None:
        shown, live = _generations(view)
        shown = self._dragged or shown
        if shown < live:
            texts = [f"generation {shown:,}  ·  change a setting to fork", f"generation {shown:,}"]
        else:
            texts = ["drag back to rewind and fork", "rewind"]
        text = gui.first_that_fits(box.width - 8, *texts)
        gui.fitted(
            text, box.x + 6, box.y + 14, box.width, theme.orange if shown < live else theme.muted
        )

        def move(position: float, done: bool) -> None:
            generation = 1 + round(position * (_generations(self.bench.view())[1] - 1))
            self._dragged = None if done else generation
            if done:
                self.bench.rewind(generation)

        position = (shown - 1) / (live - 1) if live > 1 else 1
        tip = "Watch a past generation ( [ and ] ). End returns to the live run."
        colour = theme.orange if shown < live else theme.blue
        gui.slider("timeline", box.inset(0, 20, 0, 4), position, move, tip, colour)
