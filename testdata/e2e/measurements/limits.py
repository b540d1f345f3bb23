"""Past each limit the server refuses, within a cap on its memory, and goes on serving."""

from __future__ import annotations

import itertools
import json
import resource
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from harness.report import Report, expect, expect_equal
from harness.webhook import Webhook

from .subject import MIB, Subject, peak_mib, post

# The memory limit of the example Deployment.
CAP = 512 * MIB
NEARLY_THE_BODY_LIMIT = 60 * MIB


def run(report: Report, subject: Subject) -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 4096), most_files))
    for case in (
        announced_size,
        chunked_size,
        nesting,
        one_huge_object,
        dense_objects,
        partial_objects,
        large_reviews_at_once,
        stalled_uploads,
        silent_connections,
        file_descriptors,
    ):
        with report.check(f"under {CAP // MIB} MiB: {case.__doc__}"), subject.serve() as webhook:
            resource.prlimit(webhook.process.child.pid, resource.RLIMIT_DATA, (CAP, CAP))
            start = time.monotonic()
            case(subject, webhook)
            subject.expect_converts(webhook)
            print(f"      {time.monotonic() - start:.2f} s, peak {peak_mib(webhook):.1f} MiB")


def _spaces(mebibytes: int) -> itertools.repeat[bytes]:
    return itertools.repeat(b" " * MIB, mebibytes)


def announced_size(_: Subject, webhook: Webhook) -> None:
    """a body of 600 MiB gets 413"""
    expect_equal(post(webhook, _spaces(600), 600 * MIB)[0], 413, "the status")


def chunked_size(_: Subject, webhook: Webhook) -> None:
    """a body of 600 MiB in chunks gets 413"""
    expect_equal(post(webhook, _spaces(600))[0], 413, "the status")


def _expect_failure(subject: Subject, webhook: Webhook, value: bytes) -> None:
    review = subject.review([{**subject.sample, "spec": {**subject.sample["spec"], "extra": "HERE"}}])
    status, reply = post(webhook, review.replace(b'"HERE"', value))
    expect_equal(status, 200, "the status")
    expect_equal(json.loads(reply)["response"]["result"]["status"], "Failure", "the result")


def nesting(subject: Subject, webhook: Webhook) -> None:
    """objects nested 1 and 30 million deep fail"""
    for depth in (MIB, NEARLY_THE_BODY_LIMIT // 2):
        _expect_failure(subject, webhook, b"[" * depth + b"]" * depth)


def one_huge_object(subject: Subject, webhook: Webhook) -> None:
    """an object of 30 million numbers fails"""
    _expect_failure(subject, webhook, b"[" + b"0," * (NEARLY_THE_BODY_LIMIT // 2) + b"0]")


def dense_objects(subject: Subject, webhook: Webhook) -> None:
    """6 objects at once, just under the size limit and too much for a stash, fail"""
    numbers = b"[" + b"0," * (4 * MIB - 10_000) + b"0]"
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda _: _expect_failure(subject, webhook, numbers), range(6)))


def partial_objects(subject: Subject, webhook: Webhook) -> None:
    """6 objects at once that lack a field in each list item convert, or fail if they are too large"""

    def result(items: int) -> str:
        spec = {**subject.sample["spec"], "readinessGates": [{}] * items}
        _, reply = post(webhook, subject.review([{**subject.sample, "spec": spec}]))
        return str(json.loads(reply)["response"]["result"]["status"])

    with ThreadPoolExecutor(6) as threads:
        results = list(threads.map(result, [99_000] * 4 + [2_000_000] * 2))
    expect_equal(results, ["Success"] * 4 + ["Failure"] * 2, "the results")


def large_reviews_at_once(subject: Subject, webhook: Webhook) -> None:
    """of 12 reviews of 60 MiB at once some convert, and the rest are refused"""
    body = subject.review_of(NEARLY_THE_BODY_LIMIT * 100 // len(subject.review_of(100)))
    with ThreadPoolExecutor(12) as threads:
        statuses = Counter(threads.map(lambda _: post(webhook, body)[0], range(12)))
    print(f"      by status: {dict(statuses)}")
    expect(0 < statuses[200] < 12 and {*statuses} <= {200, 408, 429}, "other statuses were due")


def stalled_uploads(subject: Subject, webhook: Webhook) -> None:
    """12 uploads that stall at 60 MiB starve no review, small or large"""
    with ExitStack() as stalled:
        for _ in range(12):
            connection = stalled.enter_context(closing(webhook.connect()))
            connection.request("POST", "/convert", _spaces(60), {"Content-Length": str(61 * MIB)})
            subject.expect_converts(webhook)
        time.sleep(1.1)
        subject.expect_converts(webhook, 10_000)


def silent_connections(subject: Subject, webhook: Webhook) -> None:
    """1,500 silent connections starve no one"""
    with ExitStack() as silent:
        for _ in range(1500):
            silent.enter_context(socket.create_connection(("127.0.0.1", webhook.port), timeout=30))
        subject.expect_converts(webhook)


def file_descriptors(subject: Subject, webhook: Webhook) -> None:
    """nor do they if the server has only 1,024 file descriptors"""
    resource.prlimit(webhook.process.child.pid, resource.RLIMIT_NOFILE, (1024, 1024))
    silent_connections(subject, webhook)
