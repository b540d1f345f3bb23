"""One widget as each version should show it, and the means to store it."""

from __future__ import annotations

import copy
import itertools
from pathlib import Path

from harness.api import Json, Resource
from harness.control_plane import ControlPlane
from harness.process import wait_for
from harness.report import expect_equal

CRD_FILE = Path(__file__).resolve().parents[1] / "crd.yaml"
CRD_PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com"
VERSIONS = ("v1", "v2", "v3")
REPLICAS = {"v1": "replicas", "v2": "replicas", "v3": "instances"}

_WEB, _ADMIN = {"name": "web", "port": 80}, {"name": "admin", "port": 81}
_COMMON = {"image": "nginx", "args": ["-v", ""], "ports": [_WEB, _ADMIN]}

# What every version can say.
_SHARED: dict[str, Json] = {
    "v1": {"spec": {**_COMMON, "replicas": 3, "timeout": "1h30m0s"}, "status": {"ready": 2}},
    "v2": {"spec": {**_COMMON, "replicas": 3, "timeoutSeconds": 5400}, "status": {"readyReplicas": 2}},
    "v3": {"spec": {**_COMMON, "instances": 3, "timeoutSeconds": 5400}, "status": {"readyInstances": 2}},
}

# What only one version can say: its own fields, and v1's spelling of the timeout.
_OWN: dict[str, Json] = {
    "v1": {"spec": {"timeout": "90m", "address": "db:5432"}, "status": {"phase": "Running"}},
    "v2": {
        "spec": {"priority": 7, "ports": [{**_WEB, "protocol": "TCP"}, {**_ADMIN, "protocol": "UDP"}]},
        "status": {"revision": "r9"},
    },
    "v3": {
        "spec": {"address": {"host": "cache", "port": 6379}, "ports": [{**_WEB, "public": True}, _ADMIN]},
        "status": {"zones": ["b", "a"]},
    },
}


def shared(version: str) -> Json:
    return copy.deepcopy(_SHARED[version])


def own(version: str) -> Json:
    return copy.deepcopy(_OWN[version])


def full(version: str) -> Json:
    return {part: {**fields, **own(version)[part]} for part, fields in shared(version).items()}


def manifest(version: str, name: str, **body: Json) -> Json:
    return {"apiVersion": f"example.com/{version}", "kind": "Widget", "metadata": {"name": name}, **body}


def body_of(found: Json) -> Json:
    return {part: found[part] for part in ("spec", "status") if part in found}


class Widgets:
    """The widgets of one cluster; `widgets["v1"]` is the resource at one version."""

    def __init__(self, cluster: ControlPlane) -> None:
        self.cluster = cluster
        self._numbers = itertools.count()

    def __getitem__(self, version: str) -> Resource:
        return Resource(self.cluster.api, f"example.com/{version}", "widgets")

    def new_name(self) -> str:
        return f"widget-{next(self._numbers)}"

    def create(self, version: str) -> str:
        """A widget that holds what this version can say."""
        name = self.new_name()
        created = self[version].create(manifest(version, name, spec=full(version)["spec"]))
        self[version].update({**created, "status": full(version)["status"]}, "status")
        return name

    def create_full(self, first: str) -> str:
        """A widget that holds what each version can say."""
        name = self.create(first)
        for version in VERSIONS:
            self[version].merge(name, {"spec": own(version)["spec"]})
            self[version].merge(name, {"status": own(version)["status"]}, "status")
        return name

    def expect_views(self, name: str, views: dict[str, Json]) -> None:
        for version, expected in views.items():
            expect_equal(body_of(self[version].get(name)), expected, version)

    def stored(self, name: str) -> Json:
        return self.cluster.stored("example.com", "widgets", name)

    def set_versions(self, field: str, *true_for: str) -> None:
        """Sets `storage` or `served` in the CRD."""
        patch = [
            {"op": "replace", "path": f"/spec/versions/{index}/{field}", "value": version in true_for}
            for index, version in enumerate(VERSIONS)
        ]
        self.cluster.api.json("PATCH", CRD_PATH, patch, "json-patch+json")

    def store_as(self, version: str) -> None:
        self.set_versions("storage", version)
        wanted = f"example.com/{version}"
        wait_for(f"storage as {version}", lambda: self.stored(self.create(version))["apiVersion"] == wanted)


def full_views() -> dict[str, Json]:
    return {version: full(version) for version in VERSIONS}
