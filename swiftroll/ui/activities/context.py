"""What outlasts any one activity."""

from dataclasses import dataclass, field

from swiftroll.ui.activities.messages import Messages
from swiftroll.ui.audio.sound import Sound
from swiftroll.ui.controls.player_input import PlayerInput
from swiftroll.ui.controls.speed import SpeedControl


@dataclass
class Context:
    speed_control: SpeedControl = field(default_factory=SpeedControl)
    player_input: PlayerInput = field(default_factory=PlayerInput)
    messages: Messages = field(default_factory=Messages)
    sound: Sound = field(default_factory=Sound)
