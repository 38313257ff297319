"""YAML out: a whole commented config, or a few values changed in a person's own file."""

import json
import re
import textwrap
from collections.abc import Collection, Mapping, Sequence

import yaml

from swiftroll.config.reader import Entry, as_typed, parse
from swiftroll.config.resolve import resolve
from swiftroll.engine import mappings
from swiftroll.engine.runs.config import Config
from swiftroll.errors import squash

WIDTH = 96
_PLAIN = str.maketrans(
    {"α": "alpha", "γ": "gamma", "ε": "epsilon", "σ": "sigma", "×": "x", "−": "-"}
)


def format_value(value: object) -> str:
    if isinstance(value, Mapping):
        return _format_data(value)
    if isinstance(value, tuple | list):
        if len(value) == 1 and isinstance(value[0], int):
            return str(value[0])
        return f"[{', '.join(map(format_value, value))}]"
    if not isinstance(value, str):
        return json.dumps(value).removesuffix(".0")
    return value if re.fullmatch(r"[A-Za-z][\w.-]*", value) else _quoted(value)


def _format_data(value: object) -> str:
    """Inside a mapping the spelling gives the type, so 1.0 keeps its dot and "no" its quotes."""
    if isinstance(value, Mapping):
        pairs = (
            f"{key if key.isdecimal() else format_value(key)}: {_format_data(item)}"
            for key, item in value.items()
        )
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_format_data, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    return format_value(value) if mappings.scalar(value) == value else _quoted(value)


def _quoted(text: str) -> str:
    quoted = yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**31).strip()
    return quoted.replace("\xa0", "\\_")  # The reader takes a bare one for a pasted space.


def describe(changes: Mapping[str, object]) -> str:
    return ", ".join(f"{key} = {format_value(value)}" for key, value in changes.items())


def render(config: Config, heading: str, unset: Collection[str] = ()) -> str:
    """Every setting under its help. The keys in `unset` are commented out."""
    lines = _comment(heading, "")
    section = ""
    for key, spec in config.specs.items():
        prefix, _, name = key.rpartition(".")
        indent = "  " if prefix else ""
        lines.append("")
        if prefix != section:
            section = prefix
            trainer = config.trainer_types.get(prefix)
            lines += [f"# Used by `trainer: {prefix}`, {trainer.title}."] if trainer else []
            lines.append(f"{prefix}:")
        help = spec.help
        if key in unset:
            help += " Left unset, it suits the trainer and the command."
        lines += _comment(help, indent)
        switch = "# " if key in unset else ""
        lines.append(f"{indent}{switch}{name}: {format_value(config.values[key])}")
    return "\n".join(lines) + "\n"


def render_for_editing(entries: Sequence[Entry]) -> str:
    """A whole config that means the same as these entries, as `swiftroll config` prints it."""
    config = resolve(entries)
    traits = config.setup.traits
    # Writing these down would pin them, and switching trainer would no longer be one word.
    layers = [*traits.trainer_defaults.values(), traits.window_defaults]
    layers += [trainer.defaults for trainer in config.trainer_types.values()]
    varying = {key for keys in layers for key in keys}
    given = {squash(entry.key) for entry in entries}
    unset = {key for key in varying if squash(key) not in given}
    heading = (
        f"{config.setup.title}. Save this file while the window is open, and your changes apply "
        "from the next generation. A key left out takes its default. Chances are fractions "
        "(0.75) or percentages (75%)."
    )
    return render(config, heading, unset)


def patch(content: bytes, changes: Mapping[str, object]) -> bytes:
    """The same file with these values changed or added. Comments, layout and encoding stay."""
    parse(content, "The config")  # What cannot be read cannot be patched.
    encoding = yaml.reader.Reader(content).encoding or "utf-8"
    text = content.decode(encoding)
    newline = "\r\n" if "\r\n" in text else "\n"
    for key, value in changes.items():
        if isinstance(value, Mapping):
            text = _without_parts_of(key, text)
        entries = parse(text, "the config")
        spans = {squash(entry.key): entry.span for entry in entries}
        if span := spans.get(squash(key)):
            gap = re.match(r" *: +(?=[^\s#])", text[span[0] : span[1]])
            colon = gap.group() if gap else ": "
            text = text[: span[0]] + colon + format_value(value) + text[span[1] :]
        else:
            text = _add(text, key, format_value(value), newline)
    return text.encode(encoding)


def _without_parts_of(key: str, text: str) -> str:
    """A line such as `rules.options.size: 4` would overrule the whole mapping."""
    for entry in reversed(parse(text, "the config")):
        if entry.span and squash(entry.key).startswith(f"{squash(key)}."):
            text = text[: entry.start] + re.sub(r"^\s*,", "", text[entry.span[1] :])
    return text


def _add(text: str, key: str, value: str, newline: str) -> str:
    section, _, name = key.rpartition(".")
    root = yaml.compose(as_typed(text), yaml.BaseLoader)
    for title, body in root.value if root else ():
        if squash(title.value) == squash(section) and isinstance(body, yaml.MappingNode):
            if body.flow_style:
                at = body.start_mark.index + 1
                return f"{text[:at]}{name}: {value}, {text[at:]}"
            after_title = text[title.end_mark.index :].splitlines(keepends=True)[0]
            at = title.end_mark.index + len(after_title)
            indent = " " * body.start_mark.column
            return f"{text[:at]}{indent}{name}: {value}{newline}{text[at:]}"
    if isinstance(root, yaml.MappingNode) and root.flow_style:
        at = root.start_mark.index + 1
        return f"{text[:at]}{key}: {value}, {text[at:]}"
    ending = "" if text.endswith("\n") else newline
    return f"{text}{ending}{key}: {value}{newline}"


def _comment(text: str, indent: str) -> list[str]:
    # Plain ASCII survives being redirected into a file by any shell, in any code page.
    text = text.translate(_PLAIN)
    return textwrap.wrap(text, WIDTH, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")
