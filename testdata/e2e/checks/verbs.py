"""Every verb at every version loses nothing that any version wrote."""

from __future__ import annotations

from harness.api import ApiError
from harness.report import Report, expect, expect_equal

from .widgets import REPLICAS, VERSIONS, Widgets, body_of, full, full_views, shared

READY = {"v1": "ready", "v2": "readyReplicas", "v3": "readyInstances"}


def run(report: Report, widgets: Widgets, storage: str) -> None:
    for version in VERSIONS:
        for verb in (create_and_get, list_all, watch, update, merge_patch, json_patch, update_status, delete):
            with report.check(f"stored as {storage}: {verb.__name__.replace('_', ' ')} at {version}"):
                verb(widgets, version)


def create_and_get(widgets: Widgets, version: str) -> None:
    views = {other: full(other) if other == version else shared(other) for other in VERSIONS}
    widgets.expect_views(widgets.create(version), views)
    widgets.expect_views(widgets.create_full(version), full_views())


def list_all(widgets: Widgets, version: str) -> None:
    names = [widgets.create_full(first) for first in VERSIONS]
    listed = {item["metadata"]["name"]: body_of(item) for item in widgets[version].items()}
    expect_equal([listed[name] for name in names], [full(version)] * len(names), "items")


def watch(widgets: Widgets, version: str) -> None:
    name = widgets.create_full(version)
    expected = full(version)
    with widgets[version].watch(widgets[version].get(name)) as events:
        for writer in VERSIONS:
            widgets[writer].merge(name, {"spec": {"image": writer}})
            expected["spec"]["image"] = writer
            event = next(events)
            expect_equal([event["type"], body_of(event["object"])], ["MODIFIED", expected], "event")
        widgets[version].delete(name)
        event = next(events)
        expect_equal([event["type"], body_of(event["object"])], ["DELETED", expected], "event")


def update(widgets: Widgets, version: str) -> None:
    name = widgets.create_full(version)
    edited, views = widgets[version].get(name), full_views()
    for widget in (edited, *views.values()):
        widget["spec"]["ports"].reverse()
        widget["spec"]["ports"].insert(0, {"name": "new", "port": 1})
    widgets[version].update(edited)
    widgets.expect_views(name, views)


def merge_patch(widgets: Widgets, version: str) -> None:
    name = widgets.create_full(version)
    timeout = {"timeout": "1m0s"} if version == "v1" else {"timeoutSeconds": 60}
    widgets[version].merge(name, {"spec": {REPLICAS[version]: None, **timeout}})
    views = full_views()
    for other, view in views.items():
        del view["spec"][REPLICAS[other]]
        view["spec"].update({"timeout": "1m0s"} if other == "v1" else {"timeoutSeconds": 60})
    widgets.expect_views(name, views)


def json_patch(widgets: Widgets, version: str) -> None:
    name = widgets.create_full(version)
    widgets[version].json_patch(
        name,
        {"op": "remove", "path": "/spec/ports/0"},
        {"op": "replace", "path": "/spec/ports/0/port", "value": 8081},
    )
    views = full_views()
    for view in views.values():
        view["spec"]["ports"] = [{**view["spec"]["ports"][1], "port": 8081}]
    widgets.expect_views(name, views)


def update_status(widgets: Widgets, version: str) -> None:
    name = widgets.create_full(version)
    edited, views = widgets[version].get(name), full_views()
    edited["status"][READY[version]] = 3
    written = widgets[version].update(edited, "status")
    expect_equal(written["metadata"]["generation"], edited["metadata"]["generation"], "generation")
    for other, view in views.items():
        view["status"][READY[other]] = 3
    widgets.expect_views(name, views)


def delete(widgets: Widgets, version: str) -> None:
    name = widgets.create_full(version)
    widgets[version].merge(name, {"metadata": {"finalizers": ["example.com/hold"]}})
    widgets[version].delete(name)
    widgets.expect_views(name, full_views())
    widgets[version].merge(name, {"metadata": {"finalizers": None}})
    for other in VERSIONS:
        try:
            widgets[other].get(name)
        except ApiError as error:
            expect(error.status == 404, str(error))
        else:
            raise AssertionError(f"it is still there at {other}")
