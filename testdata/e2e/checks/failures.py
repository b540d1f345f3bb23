"""A conversion's failure reaches the client, and stores nothing."""

from __future__ import annotations

from harness.api import ApiError, Json
from harness.report import Report, expect

from .widgets import Widgets, full_views, manifest


def run(report: Report, widgets: Widgets) -> None:
    """The storage version must not be v1."""
    with report.check("a failed conversion names the object and the path to the client"):
        widget = manifest("v1", "late", spec={"image": "nginx", "timeout": "soon"})
        expect_refusal(widgets, widget, "Widget default/late: spec.timeout: ")
    with report.check("a panic in a hook fails one request only"):
        widget = manifest("v1", "doomed", spec={"image": "nginx"})
        widget["metadata"]["labels"] = {"example.com/fault": "panic"}
        expect_refusal(widgets, widget, "panic")
        widgets.expect_views(widgets.create_full("v1"), full_views())


def expect_refusal(widgets: Widgets, widget: Json, message: str) -> None:
    try:
        widgets["v1"].create(widget)
    except ApiError as error:
        expect(message in str(error), f"no {message!r} in: {error}")
    else:
        raise AssertionError("it was created")
    names = [item["metadata"]["name"] for item in widgets["v2"].items()]
    expect(widget["metadata"]["name"] not in names, "it was stored")
