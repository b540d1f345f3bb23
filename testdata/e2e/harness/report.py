"""Counts checks, and says why one failed."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager


class Report:
    def __init__(self) -> None:
        self.passed = 0
        self.failed = 0

    @contextmanager
    def check(self, name: str) -> Iterator[None]:
        """A block that passes unless it raises."""
        failed_before = self.failed
        with self.setup(name):
            yield
        if self.failed == failed_before:
            self.passed += 1
            print(f"ok    {name}", flush=True)

    @contextmanager
    def setup(self, name: str) -> Iterator[None]:
        """A block that counts only if it raises."""
        try:
            yield
        except Exception as error:
            self.failed += 1
            cause = textwrap.indent(f"{type(error).__name__}: {error}"[:3000], " " * 6)
            print(f"FAIL  {name}\n{cause}", flush=True)

    def close(self) -> int:
        """Prints the last line, and gives the exit code."""
        print(f"{self.passed} passed, {self.failed} failed")
        return 1 if self.failed or not self.passed else 0


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise AssertionError(otherwise)


def expect_equal(actual: object, expected: object, what: str) -> None:
    expect(actual == expected, "\n".join(_differences(actual, expected, what)))


def _differences(actual: object, expected: object, path: str) -> Iterator[str]:
    if isinstance(actual, dict) and isinstance(expected, dict):
        for key in sorted(actual.keys() | expected.keys()):
            yield from _differences(actual.get(key, "(absent)"), expected.get(key, "(absent)"), f"{path}.{key}")
    elif isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        for index, pair in enumerate(zip(actual, expected)):
            yield from _differences(pair[0], pair[1], f"{path}[{index}]")
    elif actual != expected:
        yield f"{path} is {actual!r}, not {expected!r}"
