"""YAML in, as text values that remember their line. The settings models do all the typing."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from swiftroll.engine import mappings
from swiftroll.engine.runs.config import General
from swiftroll.errors import UserError, match, squash

MAX_BYTES = 100_000
MAX_VALUES = 5000
MAX_DEPTH = 8
_NOT_YET = object()


@dataclass(frozen=True)
class Entry:
    """One setting as it was given, and where."""

    key: str
    value: object
    where: str
    span: tuple[int, int] | None = None
    """From the end of the key to the end of the value, in characters."""
    start: int = 0
    """Where the key begins."""
    typed: object = _NOT_YET

    @property
    def data(self) -> object:
        """The value as a mapping would hold it, where no model gives it a type."""
        if self.typed is not _NOT_YET:
            return self.typed
        text = str(self.value)
        try:
            if not text:
                raise ValueError("is empty. Write null for none")
            return (mappings.from_text if text[0] in "[{" else mappings.scalar)(text)
        except ValueError as error:
            raise UserError(f"{self.where}: {self.key[:60]} {error}.") from None


def is_section(key: str) -> bool:
    """Whether a mapping under this top-level key holds settings, and is not itself one."""
    name = match(key, General.specs())
    return "." not in key and not (name and General.specs()[name].kind is mappings.FrozenMapping)


def read_bytes(path: Path) -> bytes:
    """No more than it takes for `parse` to see that a file is too large."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def read_file(path: Path) -> list[Entry]:
    return parse(read_bytes(path), str(path))


def parse(content: bytes | str, name: str) -> list[Entry]:
    """The settings of a YAML document, by dotted key."""
    if len(content) > MAX_BYTES:
        raise UserError(f"{name} is too large for a config. The limit is {MAX_BYTES:,} bytes.")
    try:
        content = as_typed(yaml.reader.Reader(content).buffer.rstrip("\0"))
        _refuse_deep_nesting(content, name)
        root = yaml.compose(content, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise UserError(_explain(error, content, name)) from None
    if root is None or (isinstance(root, yaml.ScalarNode) and not root.value):
        return []
    if not isinstance(root, yaml.MappingNode):
        raise UserError(
            f"{name}, line {root.start_mark.line + 1}: a config is lines of `key: value`. "
            "Is a colon, or the space after it, missing?"
        )
    entries: list[Entry] = []
    _collect(root, "", name, entries, {}, mappings.NodeReader())
    return entries


def as_typed(pasted: str) -> str:
    """Text from a web page or a chat, with plain spaces, and its code fence made a comment."""
    return re.sub(r"(?m)^(\ufeff?)```", r"\1###", pasted.replace("\xa0", " "))


def parse_assignments(assignments: list[str]) -> list[Entry]:
    """The settings of `--set KEY=VALUE`."""
    entries = []
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise UserError(f"--set takes KEY=VALUE, such as population=100, not {assignment!r}.")
        text = value.strip().strip("\"'")
        quoted = value.strip().startswith(('"', "'"))
        entries.append(Entry(key.strip(), text, "--set", typed=text if quoted else _NOT_YET))
    return entries


def _refuse_deep_nesting(content: str, name: str) -> None:
    depth = 0
    for event in yaml.parse(content, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise UserError(f"{name} is nested more than {MAX_DEPTH} deep.")


def _collect(
    mapping: yaml.MappingNode,
    prefix: str,
    name: str,
    entries: list[Entry],
    lines: dict[str, int],
    nodes: mappings.NodeReader,
) -> None:
    for key_node, node in mapping.value:
        line = key_node.start_mark.line + 1
        where = f"{name}, line {line}"
        if not isinstance(key_node, yaml.ScalarNode):
            raise UserError(f"{where}: a key must be a plain name.")
        key = prefix + key_node.value
        if squash(key) in lines:
            first = lines[squash(key)]
            raise UserError(f"{name}: {key} is given twice, on line {first} and on line {line}.")
        lines[squash(key)] = line
        if len(lines) > MAX_VALUES:
            raise UserError(f"{name} expands to more than {MAX_VALUES:,} keys.")
        if isinstance(node, yaml.MappingNode) and is_section(key):
            _collect(node, f"{key}.", name, entries, lines, nodes)
            continue
        try:
            value = typed = nodes.read(node)
        except ValueError as error:
            raise UserError(f"{where}: {key} {error}.") from None
        if isinstance(node, yaml.ScalarNode):
            value, typed = node.value, typed if node.value or node.style else _NOT_YET
        elif all(isinstance(item, yaml.ScalarNode) for item in node.value) and node.value:
            value = [item.value for item in node.value]
        span = key_node.end_mark.index, _end(node)
        entries.append(Entry(key, value, where, span, key_node.start_mark.index, typed))


def _end(node: yaml.Node) -> int:
    """PyYAML ends a block where the next key begins, after the comments that belong to that."""
    end: int = node.end_mark.index
    if isinstance(node, yaml.ScalarNode) or getattr(node, "flow_style", False):
        return end
    lines = str(node.end_mark.buffer)[:end].splitlines(keepends=True)
    while lines[-1].strip()[:1] in ("", "#"):
        lines.pop()
    last = _end(node.value[-1] if isinstance(node, yaml.SequenceNode) else node.value[-1][1])
    # An alias has its anchor's place, which is on an earlier line.
    return last if last > len("".join(lines[:-1])) else len("".join(lines).rstrip())


def _explain(error: yaml.YAMLError, content: bytes | str, name: str) -> str:
    if isinstance(error, yaml.reader.ReaderError):
        before = content[: error.position]
        line = len((before + (b"." if isinstance(before, bytes) else ".")).splitlines())  # type: ignore[operator]
        return f"{name}, line {line}: this is not UTF-8 text. Save the file with UTF-8 encoding."
    assert isinstance(error, yaml.MarkedYAMLError)
    problem, mark = error.problem or "", error.problem_mark
    if "'\\t'" in problem:
        problem = "there is a tab here, and YAML takes only spaces"
    elif "could not find expected ':'" in problem:
        problem, mark = "a colon, or the space after it, is missing", error.context_mark
    elif "mapping values are not allowed" in problem or "expected '<document start>'" in problem:
        problem = "a colon is missing on a line just above, or this line is wrongly indented"
    elif "expected <block end>" in problem:
        problem = "this line is wrongly indented, or a colon or quote is missing nearby"
    elif error.context and error.context_mark:
        problem, mark = f"{error.context}, {problem}", error.context_mark
    return f"{name}, line {mark.line + 1 if mark else 1}: {problem}."
