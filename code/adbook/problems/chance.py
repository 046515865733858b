"""Random choices that no platform or library's version can change."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")


class Chance:
    """A stream of choices, fixed by the integers and strings of its seed."""

    def __init__(self, *seed: int | str) -> None:
        self.state = "/".join(map(str, seed)).encode()

    def pick(self, options: Sequence[T]) -> T:
        self.state = sha256(self.state).digest()
        return options[int.from_bytes(self.state) % len(options)]
