"""A restart and a new certificate under traffic harm no stored object."""

from __future__ import annotations

import base64
import threading
from collections.abc import Callable

from harness.certificates import Identity
from harness.process import wait_for
from harness.report import Report, expect, expect_equal
from harness.webhook import Webhook

from .widgets import CRD_PATH, REPLICAS, VERSIONS, Widgets, full_views


class Writer(threading.Thread):
    """Counts one widget's replicas up, at each version in turn."""

    def __init__(self, widgets: Widgets, first: str) -> None:
        super().__init__(daemon=True)
        self.widgets = widgets
        self.name = widgets.create_full(first)
        self.written = 0
        self.errors: list[Exception] = []
        self.should_stop = threading.Event()

    def run(self) -> None:
        while not self.should_stop.wait(0.01):
            version = VERSIONS[self.written % len(VERSIONS)]
            try:
                self.widgets[version].merge(self.name, {"spec": {REPLICAS[version]: self.written + 1}})
                self.written += 1
            except Exception as error:
                self.errors.append(error)

    def expect_unharmed(self) -> None:
        views = full_views()
        for version, view in views.items():
            view["spec"][REPLICAS[version]] = self.written
        self.widgets.expect_views(self.name, views)


class Traffic:
    """Writers that run for the length of a `with` block, beside a widget that no one touches."""

    def __init__(self, widgets: Widgets) -> None:
        self._widgets = widgets
        self._bystander = widgets.stored(widgets.create_full("v1"))
        self._writers = [Writer(widgets, first) for first in VERSIONS]

    def __enter__(self) -> Traffic:
        for writer in self._writers:
            writer.start()
        self.flows()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for writer in self._writers:
            writer.should_stop.set()
        for writer in self._writers:
            writer.join()
        if failure is None:
            for writer in self._writers:
                writer.expect_unharmed()
            name = self._bystander["metadata"]["name"]
            expect_equal(self._widgets.stored(name), self._bystander, "in etcd")
            self._widgets.expect_views(name, full_views())

    def flows(self) -> None:
        """Waits until every writer has written at every version again."""
        goals = {writer: writer.written + len(VERSIONS) + 1 for writer in self._writers}
        wait_for("traffic", lambda: all(writer.written >= goal for writer, goal in goals.items()))

    def errors(self) -> list[Exception]:
        return [error for writer in self._writers for error in writer.errors]


def run(report: Report, widgets: Widgets, webhook: Webhook, storage: str) -> None:
    with report.check(f"stored as {storage}: a certificate change under traffic fails no request"):
        change_certificate(widgets, webhook, Identity.create(widgets.cluster.folder, f"renewed-{storage}"))
    with report.check(f"stored as {storage}: a restart by SIGTERM under traffic harms no object"):
        restart(widgets, webhook, lambda: expect_equal(webhook.terminate(), 0, "the exit code"))
    with report.check(f"stored as {storage}: a restart by SIGKILL under traffic harms no object"):
        restart(widgets, webhook, webhook.process.kill)


def restart(widgets: Widgets, webhook: Webhook, stop: Callable[[], None]) -> None:
    with Traffic(widgets) as traffic:
        try:
            stop()
            wait_for("the outage to be felt", traffic.errors)
        finally:
            webhook.process.kill()
            webhook.start()
        traffic.flows()


def change_certificate(widgets: Widgets, webhook: Webhook, new: Identity) -> None:
    """As a CA is rotated: trust both, change the files one by one, then trust only the new one."""
    files = webhook.identity
    with Traffic(widgets) as traffic:
        _trust(widgets, files.certificate.read_bytes() + new.certificate.read_bytes())
        traffic.flows()
        files.key.write_bytes(new.key.read_bytes())
        wait_for("the mismatch to be seen", lambda: "is not the key of" in webhook.process.log.read_text())
        expect_equal(webhook.status_of("/readyz"), 200, "readiness with the old certificate")
        files.certificate.write_bytes(new.certificate.read_bytes())
        wait_for("the new certificate", lambda: webhook.status_of("/readyz", new))
        # A new bundle makes the API server connect anew.
        _trust(widgets, new.certificate.read_bytes())
        traffic.flows()
    expect(not traffic.errors(), f"requests failed: {traffic.errors()[:3]}")


def _trust(widgets: Widgets, bundle: bytes) -> None:
    webhook = {"clientConfig": {"caBundle": base64.b64encode(bundle).decode()}}
    widgets.cluster.api.json("PATCH", CRD_PATH, {"spec": {"conversion": {"webhook": webhook}}}, "merge-patch+json")
