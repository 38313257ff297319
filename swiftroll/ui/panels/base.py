"""What every part of the window shares."""

from abc import ABC, abstractmethod
from typing import ClassVar

from swiftroll.ui.activities.views import WindowView
from swiftroll.ui.drawing.gui import Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.workbench import Workbench


class Part(ABC):
    """It draws from a view, and acts by calling the workbench's methods.

    It is redrawn only when its `redraw_key` changes or the mouse moves over it.
    """

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench

    def redraw_key(self, view: WindowView) -> object:
        """All that the drawing depends on. By default, it changes in every frame."""
        return object()

    @abstractmethod
    def draw(self, gui: Gui, box: Box, view: WindowView) -> None: ...


class Panel(Part):
    """A titled card. `draw` gets the room below the title, and `caption` the room beside it."""

    title: ClassVar[str]

    def heading(self, view: WindowView) -> str:
        return self.title

    def available(self, view: WindowView) -> bool:
        return view.run is not None

    def claim(self, view: WindowView) -> object:
        """Each time that this turns into something new and true, the panel comes to the front."""
        return None

    @abstractmethod
    def caption(self, gui: Gui, box: Box, view: WindowView) -> None: ...
