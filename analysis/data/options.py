"""What settles how a file is read."""

from dataclasses import dataclass

from analysis.options import Settings


@dataclass(frozen=True)
class ReadOptions(Settings):
    pass
