"""Makes a drawing part of the run on the workbench, or takes it out again."""

from dataclasses import replace

from swiftroll.engine.scene import Sketchable
from swiftroll.errors import UserError
from swiftroll.ui.activities.sketching import with_rule
from swiftroll.ui.activities.watching import Watching
from swiftroll.ui.workbench import Workbench


def keep(bench: Workbench) -> None:
    if (sketching := bench.sketching) and sketching.has_drawing:
        said = "Training goes on with your drawing. Shift+D undoes that."
        _set(bench, sketching.sketch.rule, sketching.value, said)


def reset(bench: Workbench) -> None:
    scene = bench.base.scene
    if not isinstance(scene, Sketchable):
        raise UserError(bench.base.failure or "This game has no drawing to undo.")
    default = type(scene.rules).model_fields[scene.sketch.rule].default
    _set(bench, scene.sketch.rule, default, f"{scene.sketch.reset} from here on.")


def _set(bench: Workbench, rule: str, value: object, said: str) -> None:
    """It is an edit like any other, but nobody wants to wait a generation to see it."""
    base, key, run = bench.base, f"rules.{rule}", bench.view().run
    bench.playing = bench.sketching = None
    if isinstance(base, Watching):
        setup = with_rule(base.champion.setup, rule, value)
        bench.watch(replace(base.champion, setup=setup), base.course)
    elif run and run.config.values[key] == value:
        bench.messages.say("The run has that already.")
    else:
        bench.edit({key: value})
        if bench.base is base and key in base.run.pending:
            base.skip()
            bench.messages.say(said)
