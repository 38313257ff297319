"""Pace, the timeline, and taking part."""

from collections.abc import Callable
from functools import partial

from swiftroll.engine.scene import BLUE, MUTED, ORANGE, RED, YELLOW
from swiftroll.ui.activities.playing import Race
from swiftroll.ui.activities.training import Past, Training
from swiftroll.ui.capture.camera import Camera
from swiftroll.ui.controls.speed import SPEEDS
from swiftroll.ui.drawing.gui import Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.panels.base import Part
from swiftroll.ui.workbench import Workbench


class BottomBar(Part):
    def __init__(self, bench: Workbench, camera: Camera, record: Callable[[], None]) -> None:
        super().__init__(bench)
        self._camera = camera
        self._record = record
        self._dragged: int | None = None

    def redraw_key(self) -> object:
        bench = self.bench
        state = (
            bench.activity,
            bench.activity.person_playing,
            bench.speed_control.speed,
            bench.speed_control.paused,
        )
        return state, self._generations(), self._dragged, self._camera.gif

    def _generations(self) -> tuple[int, int]:
        """The one on stage, and the one that stands for the live run."""
        project, base = self.bench.project, self.bench.base
        live = len(project.saved.archive.record.rows) + 1 if project else 1
        return base.watched if isinstance(base, Past) else live, live

    def shift(self, step: int) -> None:
        self.bench.rewind(self._generations()[0] + step)

    def draw(self, gui: Gui, box: Box) -> None:
        bench, speed_control = self.bench, self.bench.speed_control
        gui.card(box)
        left, right, roomy = box.x + 9, box.right - 9, box.width >= 1000

        def take(widest: str, *, from_right: bool = False, gap: float = 5) -> Box:
            nonlocal left, right
            width = gui.button_width(widest)
            place = Box(right - width if from_right else left, box.y + 9, width, box.height - 18)
            left, right = (left, place.x - gap) if from_right else (place.right + gap, right)
            return place

        label = "Resume" if speed_control.paused else "Pause"
        gui.button(
            take("Resume"),
            label,
            bench.toggle_pause,
            "Pause (P or Space)",
            on=speed_control.paused,
            accent=YELLOW,
        )
        gui.button(take("Step", gap=12), "Step", partial(bench.step, 1), "One frame ( . )")
        for key, speed in enumerate(SPEEDS, 1):
            tip = "Starts each generation at 1× and speeds up" if speed == "Auto" else "Speed"
            on = speed == ("1×" if bench.playing else speed_control.speed)
            place = take(speed, gap=12 if key == len(SPEEDS) else 3)
            gui.button(place, speed, partial(bench.set_speed, speed), f"{tip} ({key})", on=on)
        label = "Next gen" if isinstance(bench.base, Training) else "Next course"
        gui.button(take(label), label, bench.activity.skip, "Fast-forward to the next (N)")
        if roomy:
            gui.button(take("Restart"), "Restart", bench.restart, "Start again (R)")

        recording = self._camera.gif is not None
        label, tip = "Stop" if recording else "Record", "Record the window as a GIF (V)"
        gui.button(
            take("Record", from_right=True), label, self._record, tip, on=recording, accent=RED
        )
        racing = isinstance(bench.playing, Race)
        gui.button(
            take("Race", from_right=True), "Race", bench.race, "Race the champion (C)", on=racing
        )
        label = "Play yourself" if roomy else "Play"
        tip = f"Play yourself (M), or take over from the leader (Shift+M)\n{bench.base.scene.hint}"
        on = bench.activity.person_playing and not racing
        gui.button(take(label, from_right=True), label, bench.toggle_manual, tip, on=on)
        if bench.project:
            self._timeline(gui, Box(left + 6, box.y, right - left - 12, box.height))

    def _timeline(self, gui: Gui, box: Box) -> None:
        shown, live = self._generations()
        shown = self._dragged or shown
        if shown < live:
            texts = [f"generation {shown:,}  ·  change a setting to fork", f"generation {shown:,}"]
        else:
            texts = ["drag back to rewind and fork", "rewind"]
        text = gui.first_that_fits(box.width - 8, *texts)
        gui.fitted(text, box.x + 6, box.y + 14, box.width, ORANGE if shown < live else MUTED)

        def move(position: float, done: bool) -> None:
            generation = 1 + round(position * (self._generations()[1] - 1))
            self._dragged = None if done else generation
            if done:
                self.bench.rewind(generation)

        position = (shown - 1) / (live - 1) if live > 1 else 1
        tip = "Watch a past generation ( [ and ] ). End returns to the live run."
        colour = ORANGE if shown < live else BLUE
        gui.slider("timeline", box.inset(0, 20, 0, 4), position, move, tip, colour)
