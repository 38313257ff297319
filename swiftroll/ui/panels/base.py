"""What every part of the window shares."""

from abc import ABC, abstractmethod
from typing import ClassVar

from swiftroll.ui.drawing.gui import Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.workbench import Workbench


class Part(ABC):
    """Redrawn only when its `redraw_key` changes or the mouse moves over it."""

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench

    def redraw_key(self) -> object:
        """All that the drawing depends on. By default, it changes in every frame."""
        return object()

    @abstractmethod
    def draw(self, gui: Gui, box: Box) -> None: ...


class Panel(Part):
    """A titled card. `draw` gets the room below the title, and `caption` the room beside it."""

    title: ClassVar[str]

    @property
    def heading(self) -> str:
        return self.title

    @property
    def available(self) -> bool:
        return self.bench.project is not None

    @abstractmethod
    def caption(self, gui: Gui, box: Box) -> None: ...
