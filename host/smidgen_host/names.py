"""What a model's columns and classes are called. The board needs none of this."""

import json
from dataclasses import dataclass

from smidgen_host.tables.columns import Column
from smidgen_shared.job import Job

TAG = "name"
WINDOW_FEATURES = ("mean", "deviation", "minimum", "maximum", "mean step", "crossings")
WINDOW_FEATURES += tuple(f"band {number}" for number in range(1, 5))


@dataclass(frozen=True)
class Names:
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    group: str | None = None  # the column that no window may span two values of

    def encode(self) -> bytes:
        columns = [[column.name, column.categories] for column in self.columns]
        content: dict[str, object] = {"columns": columns, "classes": self.classes}
        if self.group:
            content["group"] = self.group
        return json.dumps(content, separators=(",", ":")).encode()

    @classmethod
    def decode(cls, data: bytes, job: Job) -> "Names":
        try:
            content = json.loads(data)
            columns = tuple(
                Column(str(name), None if codes is None else tuple(map(str, codes)))
                for name, codes in content["columns"]
            )
            group = str(content["group"]) if "group" in content else None
            names = cls(columns, tuple(map(str, content["classes"])), group)
        except (ValueError, TypeError, KeyError, RecursionError):
            raise ValueError("damaged model: unreadable names") from None
        if (len(columns), len(names.classes)) != (job.channels or job.features, job.classes):
            raise ValueError("damaged model: the names do not fit it")
        return names

    @property
    def categorical(self) -> tuple[int, ...]:
        return tuple(at for at, column in enumerate(self.columns) if column.categories is not None)

    def feature_names(self, job: Job) -> list[str]:
        """The model's features: its columns, or what each window makes of each column."""
        suffixes = [f" {name}" for name in WINDOW_FEATURES] if job.window else [""]
        return [column.name + suffix for column in self.columns for suffix in suffixes]
