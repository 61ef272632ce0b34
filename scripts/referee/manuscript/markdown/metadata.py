"""YAML in a paper: its front matter, its Quarto project, and the options of its code chunks."""

from collections.abc import Iterator

import yaml

from referee.manuscript.markdown.passage import Passage, Range

_DEEPEST_OPTION = 3  # format: pdf: number-sections


class Metadata:
    """Settings by name; of two blocks, the earlier wins."""

    def __init__(self, source: str) -> None:
        self.problems: list[tuple[str, Range]] = []
        self._source = source
        self._nodes: dict[str, tuple[yaml.Node, int]] = {}
        self._options: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self._nodes)

    def add(self, text: str, start: int) -> None:
        """Reads a block that starts at an offset of the source."""
        try:
            root = yaml.compose(text, yaml.SafeLoader)
        except (yaml.YAMLError, RecursionError) as error:
            cause = getattr(error, "problem", None) or "it is not YAML"
            self.problems.append((cause, (start, start + len(text))))
            return
        for key, node in _pairs(root):
            self._nodes.setdefault(key, (node, start))
        level = [root]
        for _ in range(_DEEPEST_OPTION):
            pairs = [pair for node in level for pair in _pairs(node)]
            level = list({id(node): node for _, node in pairs}.values())
            for key, node in pairs:
                if isinstance(node, yaml.ScalarNode):
                    self._options.setdefault(key.replace("_", "-"), node.value.lower())

    def inherit(self, text: str) -> None:
        """Takes the settings of a project's file, but none of its text."""
        project = Metadata(text)
        project.add(text, 0)
        self._options = project._options | self._options
        if "bibliography" in project._nodes:
            self._nodes.setdefault("bibliography", project._nodes["bibliography"])

    def flag(self, *names: str) -> bool | None:
        """A yes or no, given at the top or under a format."""
        given = (self._options[name] for name in names if name in self._options)
        return next((setting not in ("false", "no", "off") for setting in given), None)

    def strings(self, name: str, key: str = "name") -> list[str]:
        return [node.value for node in self._scalars(name, key)]

    def passages(self, name: str) -> list[Passage]:
        """The text of a setting, or of each of its items."""
        start = self._nodes[name][1] if name in self._nodes else 0
        return [
            Passage.of_value(
                self._source, node.value, start + node.start_mark.index, start + node.end_mark.index
            )
            for node in self._scalars(name, "name")
            if node.value.strip()
        ]

    def _scalars(self, name: str, key: str) -> Iterator[yaml.ScalarNode]:
        node = self._nodes[name][0] if name in self._nodes else None
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        for item in {id(item): item for item in items}.values():
            if isinstance(scalar := dict(_pairs(item)).get(key, item), yaml.ScalarNode):
                yield scalar


def _pairs(node: yaml.Node | None) -> list[tuple[str, yaml.Node]]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return [(key.value, value) for key, value in pairs if isinstance(key, yaml.ScalarNode)]
