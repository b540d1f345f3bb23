"""Writes that change nothing leave `resourceVersion` and `generation` alone."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from harness.api import Json
from harness.report import Report, expect_equal

from .widgets import REPLICAS, VERSIONS, Widgets, full, full_views, manifest, own

REPEATS = 3


class Moved(AssertionError):
    """A no-op write was stored."""


@dataclass(frozen=True)
class Settled:
    """A widget, writes that have all been made once, and how it must look after any repeat."""

    name: str
    writes: list[Callable[[], Json]]
    views: dict[str, Json]


def run(report: Report, widgets: Widgets, storage: str) -> None:
    steady, unstable = {}, {}
    for title, settle in _scenarios():
        with report.setup(f"stored as {storage}: preparing {title}"):
            steady[title] = settle(widgets)
    for title, unsettle in (("apply", unstable_apply), ("GET + PUT", unstable_put)):
        with report.setup(f"stored as {storage}: preparing an unstable hook"):
            unstable[title] = unsettle(widgets, "v2" if storage == "v1" else "v1")
    # `managedFields` has its times in seconds, which can hide a change within the same one.
    time.sleep(1.1)
    for title, settled in steady.items():
        with report.check(f"stored as {storage}: no-op {title}"):
            expect_still(widgets, settled)
    for title, settled in unstable.items():
        with report.check(f"stored as {storage}: an unstable hook is caught by no-op {title}"):
            try:
                expect_still(widgets, settled)
            except Moved:
                continue
            raise AssertionError("resourceVersion stood still")


def expect_still(widgets: Widgets, settled: Settled) -> None:
    def counters(widget: Json) -> Json:
        return {key: widget["metadata"][key] for key in ("resourceVersion", "generation")}

    before = counters(widgets["v2"].get(settled.name))
    for number, write in enumerate(settled.writes * REPEATS):
        if (after := counters(write())) != before:
            raise Moved(f"write {number} moved {before} to {after}")
    expect_equal(counters(widgets["v2"].get(settled.name)), before, "metadata")
    widgets.expect_views(settled.name, settled.views)


def _scenarios() -> Iterator[tuple[str, Callable[[Widgets], Settled]]]:
    for version in VERSIONS:
        yield f"apply by one manager at {version}", partial(one_manager, version=version)
        yield f"apply of empty values at {version}", partial(empty_values, version=version)
        yield f"GET + PUT at {version}", partial(get_and_put, version=version)
    for first, second in itertools.permutations(VERSIONS, 2):
        yield f"apply by two managers, at {first} and {second}", partial(two_managers, first=first, second=second)
        yield f"apply after a move from {first} to {second}", partial(moving_manager, first=first, second=second)


def _settle(name: str, views: dict[str, Json], *writes: Callable[[], Json]) -> Settled:
    for write in writes:
        write()
    return Settled(name, list(writes), views)


def _applies(widgets: Widgets, manager: str, version: str, name: str, body: Json) -> list[Callable[[], Json]]:
    apply = partial(widgets[version].apply, manager)
    return [
        partial(apply, manifest(version, name, spec=body["spec"])),
        partial(apply, manifest(version, name, status=body["status"]), "status"),
    ]


def one_manager(widgets: Widgets, version: str) -> Settled:
    name = widgets.new_name()
    return _settle(name, {version: full(version)}, *_applies(widgets, "one", version, name, full(version)))


def empty_values(widgets: Widgets, version: str) -> Settled:
    """Values that serde's `default` and `skip_serializing_if` do not keep."""
    name = widgets.new_name()
    spec = {"image": "", "args": [], "ports": [], REPLICAS[version]: 0}
    apply = partial(widgets[version].apply, "one", manifest(version, name, spec=spec))
    return _settle(name, {version: {"spec": spec}}, apply)


def get_and_put(widgets: Widgets, version: str) -> Settled:
    name, resource = widgets.create_full(version), widgets[version]
    writes = [lambda: resource.update(resource.get(name)), lambda: resource.update(resource.get(name), "status")]
    return Settled(name, writes, full_views())


def two_managers(widgets: Widgets, first: str, second: str) -> Settled:
    """The second owns only its version's own fields, so its manifests lack required ones."""
    name, body, views = widgets.new_name(), own(second), {first: full(first), second: full(second)}
    if second == "v1":
        # The first manager owns the timeout.
        del body["spec"]["timeout"]
        views["v1"]["spec"]["timeout"] = "1h30m0s"
    writes = _applies(widgets, "one", first, name, full(first)) + _applies(widgets, "two", second, name, body)
    return _settle(name, views, *writes)


def moving_manager(widgets: Widgets, first: str, second: str) -> Settled:
    name = one_manager(widgets, first).name
    return _settle(name, {second: full(second)}, *_applies(widgets, "one", second, name, full(second)))


def _unstable_manifest(widgets: Widgets, version: str) -> Json:
    widget = manifest(version, widgets.new_name(), spec=full(version)["spec"])
    widget["metadata"]["labels"] = {"example.com/fault": "unstable"}
    return widget


def unstable_apply(widgets: Widgets, version: str) -> Settled:
    widget = _unstable_manifest(widgets, version)
    return _settle(widget["metadata"]["name"], {}, partial(widgets[version].apply, "one", widget))


def unstable_put(widgets: Widgets, version: str) -> Settled:
    resource = widgets[version]
    name = resource.create(_unstable_manifest(widgets, version))["metadata"]["name"]
    return _settle(name, {}, lambda: resource.update(resource.get(name)))
