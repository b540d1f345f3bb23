"""Self-signed certificates for the loopback address."""

from __future__ import annotations

import shutil
import ssl
from dataclasses import dataclass
from pathlib import Path

from .programs import output


@dataclass(frozen=True)
class Identity:
    """A certificate, which is its own CA, and its key."""

    certificate: Path
    key: Path

    @staticmethod
    def create(folder: Path, name: str) -> Identity:
        if not shutil.which("openssl"):
            raise SystemExit("This test needs openssl on PATH.")
        identity = Identity(folder / f"{name}.crt", folder / f"{name}.key")
        output("openssl", "ecparam", "-genkey", "-noout", "-name", "prime256v1", "-out", identity.key)
        subject = ("-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1")
        files = ("-key", identity.key, "-out", identity.certificate)
        output("openssl", "req", "-new", "-x509", "-days", "1", *subject, *files)
        return identity

    def trust(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=str(self.certificate))
