"""One game under one set of rules, translated, with the loop that plays a frame of many worlds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from swiftroll.engine.actions import parts_of
from swiftroll.engine.compiler import kernel
from swiftroll.engine.compiler.heap import Image, Layout
from swiftroll.engine.compiler.kinds import (
    FLOAT,
    INT,
    NUMBERS,
    Kinds,
    ListKind,
    ObjectKind,
    TupleKind,
    Unsupported,
    settled,
)
from swiftroll.engine.compiler.packing import Misfit, Packer
from swiftroll.engine.compiler.translator import Translator
from swiftroll.engine.compiler.values import Value, load, real, tuple_of
from swiftroll.engine.game import has_fitness
from swiftroll.engine.plain.game import TeamGame
from swiftroll.engine.plain.seats import Solo, Team
from swiftroll.engine.plain.sharing import reachable

MAX_UNROLLED = 4
FIRST_SPARE = 12


class Program:
    """Raises Unsupported, with the line, unless the game can be compiled."""

    def __init__(self, samples: Sequence[Any], shared: dict[int, Any]) -> None:
        """`samples` are started worlds, and `shared` is what all worlds have in common, by id."""
        self.samples = list(samples)
        self.shared = shared
        self.spare = FIRST_SPARE
        """The room that growing lists are given. It doubles whenever that was too little."""
        self._seats = Team if isinstance(samples[0], TeamGame) else Solo
        # A team's size is a setting, and moving its slider should not mean compiling again.
        unrolled = MAX_UNROLLED if self._seats is Solo else 0
        self.translator = translator = Translator(Kinds(unrolled))
        world = translator.kinds.of_class(type(samples[0]))
        for sample in samples:
            translator.kinds.of(sample)
        text = translator.settle(lambda: self._kernel(world))
        self.layout = Layout(translator, world)
        self._refuse_shared_changes()
        self.source = "\n".join([*translator.sources.values(), text])

    def pack(self, worlds: Sequence[Any]) -> Image:
        """Raises Misfit if they hold other kinds of value than the samples did."""
        if name := self.translator.changed_constant():
            raise Unsupported(f"it uses {name}, which is shared by all plays, and changes")
        return Packer(self.layout, self.spare).pack(worlds, self.source)

    def widened(self, worlds: Sequence[Any]) -> Program:
        """A program that fits these worlds too."""
        misfits = []
        for world in worlds:
            try:
                self.pack([world])
            except Misfit:
                misfits.append(world)
        return Program([*self.samples, *misfits], self.shared)

    def _kernel(self, kind: ObjectKind) -> str:
        translator, seats = self.translator, self._seats
        world, seat = Value("world", kind), Value("seat", INT)
        numbers = ["reward", "score", *(["fitness"] if has_fitness(kind.cls) else [])]
        action, calls = self._action(), {}
        wanted = {
            "give": [world, seat, Value("action", action.kind)],
            "tick": [world],
            **{name: [world, seat] for name in ("status", "observe", *numbers)},
        }
        for name, arguments in wanted.items():
            with translator.attempt():
                calls[name] = translator.call(getattr(seats, name), arguments)
        self._add_fields_that_lead_to_changes()
        if len(calls) < len(wanted):
            return ""
        cell = max(
            (one.size for one in translator.kinds.objects.values() if one.created), default=0
        )
        # Before the pool is empty, since a frame may need several cells.
        collect = f"if H[W + 2] * 2 < H[W + 1]: collect_garbage(H, W, {cell})"
        codes = {name: real(one) if name in numbers else one.code for name, one in calls.items()}
        return kernel.TEXT.format(
            **{"fitness": "0.0"} | codes,
            action=action.code,
            count=f"H[H[world + {kind.offset('_actions')}]]" if seats is Team else 1,
            collect=collect if cell else "pass",
            observations="\n".join(" " * 20 + line for line in self._observing(calls["observe"])),
        )

    def _action(self) -> Value:
        """One lane's action, as the game takes it."""
        parts = range(len(parts_of(self.samples[0].actions)))
        columns = [Value(f"actions[at + {part} * width]", FLOAT) for part in parts]
        return tuple_of(columns, np.ndarray) if columns else Value("int(actions[at])", INT)

    def _observing(self, seen: Value) -> list[str]:
        """The lines that write what `observe` gave."""
        count, kind = len(self.samples[0].inputs), seen.kind
        lines = []
        if isinstance(kind, ListKind) and kind.dimensions == 1:
            lines += [f"provided(H[seen] == {count}, 0)", f"for i in range({count}):"]
            items = {"i": load("seen + 2 + i", kind.item)}
        else:
            kinds = kind.items if isinstance(kind, TupleKind) else (kind,)
            codes = [f"seen[{i}]" for i in range(len(kinds))] if kind not in NUMBERS else ["seen"]
            items = {str(i): Value(*pair) for i, pair in enumerate(zip(codes, kinds, strict=True))}
            if len(items) != count:
                raise Unsupported(f"observe gives {len(items)} numbers for {count} inputs")
        for place, item in items.items():
            indent = "    " * (place == "i")
            lines += [f"{indent}observations[lane + {place} * width] = {real(item)}"]
        return lines

    def _add_fields_that_lead_to_changes(self) -> None:
        """An attribute that only drawing reads must still lead to the play's own objects."""
        kinds = self.translator.kinds
        changing = {key for key, (_, kind) in kinds.seen.items() if settled(kind).written}  # type: ignore[union-attr]
        for kind in list(kinds.objects.values()):
            for sample in list(kind.samples):
                for name, value in getattr(sample, "__dict__", {}).items():
                    if name not in kind.fields and changing & reachable([value]).keys():
                        kinds.field(kind, name)

    def _refuse_shared_changes(self) -> None:
        constants = reachable(self.translator.constants)
        for key, (thing, kind) in self.translator.kinds.seen.items():
            if (key in self.shared or key in constants) and self.layout.changes(settled(kind)):
                problem = Unsupported(f"it changes a {type(thing).__name__} that all plays share")
                problem.where = self.translator.where_changed(kind)
                raise problem
