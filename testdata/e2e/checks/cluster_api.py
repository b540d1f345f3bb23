"""Cluster API's real CRDs: an object reads back the same after a write at the other version."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness.api import Json, Resource
from harness.control_plane import ControlPlane
from harness.report import Report, expect, expect_equal
from harness.webhook import Webhook

from .widgets import body_of

GROUP = "cluster.x-k8s.io"
PLURALS = {
    "cluster": "clusters",
    "clusterclass": "clusterclasses",
    "machine": "machines",
    "machinedeployment": "machinedeployments",
    "machinehealthcheck": "machinehealthchecks",
    "machinepool": "machinepools",
    "machineset": "machinesets",
}

# An apply costs several times as much as the other writes.
APPLY_EVERY = 5


def run(report: Report, cluster: ControlPlane, webhook: Webhook, folder: Path, every: int) -> None:
    cluster.install(webhook.crds(*(folder / f"crds/{GROUP}_{plural}.yaml" for plural in PLURALS.values())))
    for kind, plural in PLURALS.items():
        for made_at, other in (("v1beta1", "v1beta2"), ("v1beta2", "v1beta1")):
            lines = (folder / f"vectors/{kind}.{made_at}-to-{other}.jsonl").read_text().splitlines()
            objects = [_named(json.loads(line)) for line in lines[::every]]
            home, away = (Resource(cluster.api, f"{GROUP}/{version}", plural) for version in (made_at, other))
            with report.check(f"{len(objects)} {plural} made at {made_at} survive writes at {other}"):
                _expect_of_all(objects, partial(survives, home, away))
            applied = objects[::APPLY_EVERY]
            with report.check(f"{len(applied)} {plural} stand still under no-op applies at {made_at}"):
                for each in applied:
                    home.apply("one", _manifest(each))
                # `managedFields` has its times in seconds, which can hide a change within the same one.
                time.sleep(1)
                _expect_of_all(applied, partial(stands_still, home))


def _named(vector: Json) -> Json:
    """A vector's object, under the vector's name and without what an API server would assign."""
    kept = {key: value for key, value in vector["input"]["metadata"].items() if key in ("labels", "annotations")}
    return {**vector["input"], "metadata": {**kept, "name": vector["name"]}}


def _manifest(original: Json) -> Json:
    return {key: value for key, value in original.items() if key != "status"}


def _expect_of_all(objects: list[Json], check: Callable[[str, Json], None]) -> None:
    def fault_of(original: Json) -> str | None:
        name = original["metadata"]["name"]
        try:
            check(name, original)
        except (AssertionError, OSError) as error:
            return f"{name}: {error}"
        return None

    expect(objects, "there are no vectors")
    with ThreadPoolExecutor(3) as threads:
        faults = [fault for fault in threads.map(fault_of, objects) if fault]
    expect(not faults, f"{len(faults)} failed:\n" + "\n".join(faults))


def _expect_one_version(*states: Json) -> None:
    versions = [state["metadata"]["resourceVersion"] for state in states]
    expect(len({*versions}) == 1, f"no-op writes moved resourceVersion: {versions}")


def survives(home: Resource, away: Resource, name: str, original: Json) -> None:
    created = home.create(original)
    if "status" in original:
        home.update({**created, "status": original["status"]}, "status")
    edited = away.get(name)
    edited["metadata"].setdefault("labels", {})["example.com/touched"] = "yes"
    written = away.update(edited)

    read_back = home.get(name)
    expect_equal(body_of(read_back), body_of(original), "read back")
    _expect_one_version(written, away.update(written), home.update(read_back))
    home.delete(name)


def stands_still(home: Resource, name: str, original: Json) -> None:
    _expect_one_version(home.get(name), *(home.apply("one", _manifest(original)) for _ in range(2)))
    home.delete(name)
