"""Cluster API's real CRDs: an object reads back the same after a write at the other version."""

from __future__ import annotations

import json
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


def run(report: Report, cluster: ControlPlane, webhook: Webhook, folder: Path, every: int) -> None:
    cluster.install(webhook.crds(*(folder / f"crds/{GROUP}_{plural}.yaml" for plural in PLURALS.values())))
    for kind, plural in PLURALS.items():
        for home, away in (("v1beta1", "v1beta2"), ("v1beta2", "v1beta1")):
            lines = (folder / f"vectors/{kind}.{home}-to-{away}.jsonl").read_text().splitlines()
            vectors = [json.loads(line) for line in lines[::every]]
            resources = [Resource(cluster.api, f"{GROUP}/{version}", plural) for version in (home, away)]
            with report.check(f"{len(vectors)} {plural} made at {home} survive writes at {away}"):
                expect(vectors, "there are no vectors")
                with ThreadPoolExecutor(3) as threads:
                    faults = [*filter(None, threads.map(partial(_fault_of, *resources), vectors))]
                expect(not faults, f"{len(faults)} failed:\n" + "\n".join(faults))


def _fault_of(home: Resource, away: Resource, vector: Json) -> str | None:
    try:
        survives(home, away, vector["name"], vector["input"])
    except (AssertionError, OSError) as error:
        return f"{vector['name']}: {error}"
    return None


def survives(home: Resource, away: Resource, name: str, original: Json) -> None:
    metadata = {key: value for key, value in original["metadata"].items() if key in ("labels", "annotations")}
    sent = {**original, "metadata": {**metadata, "name": name}}
    created = home.create(sent)
    if "status" in original:
        created = home.update({**created, "status": original["status"]}, "status")
    expect_equal(body_of(created), body_of(original), "created")

    edited = away.get(name)
    edited["metadata"].setdefault("labels", {})["example.com/touched"] = "yes"
    written = away.update(edited)
    expect_equal(body_of(home.get(name)), body_of(original), "read back")

    versions = [each["metadata"]["resourceVersion"] for each in (written, away.update(written), home.update(home.get(name)))]
    expect(len({*versions}) == 1, f"no-op writes moved resourceVersion: {versions}")
    home.delete(name)
