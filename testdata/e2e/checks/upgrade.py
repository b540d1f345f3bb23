"""What an API's upgrade does: a new storage version, and an old version no longer served."""

from __future__ import annotations

from harness.api import ApiError
from harness.process import wait_for
from harness.report import Report, expect, expect_equal

from . import no_ops
from .widgets import VERSIONS, Widgets, full, full_views


def change_storage(report: Report, widgets: Widgets, storage: str) -> None:
    with report.check(f"objects are whole before and after their migration to {storage}"):
        names = {version: widgets.create_full(version) for version in VERSIONS}
        widgets.store_as(storage)
        for version, name in names.items():
            widgets.expect_views(name, full_views())
            widgets[version].update(widgets[version].get(name))
            expect_equal(widgets.stored(name)["apiVersion"], f"example.com/{storage}", "in etcd")
            widgets.expect_views(name, full_views())


def retire_v1(report: Report, widgets: Widgets) -> None:
    with report.check("apply works while managedFields names a version that is no longer served"):
        settled = no_ops.two_managers(widgets, "v1", "v3")
        widgets.set_versions("served", "v2", "v3")
        wait_for("v1 to go", lambda: not _is_served(widgets, "v1", settled.name))
        applies_at_v3 = settled.writes[2:]
        no_ops.expect_still(widgets, no_ops.Settled(settled.name, applies_at_v3, {"v3": full("v3")}))
        managers = widgets["v2"].get(settled.name)["metadata"]["managedFields"]
        expect(any(each["apiVersion"] == "example.com/v1" for each in managers), "v1's manager is gone")


def _is_served(widgets: Widgets, version: str, name: str) -> bool:
    try:
        widgets[version].get(name)
    except ApiError as error:
        return error.status != 404
    return True
