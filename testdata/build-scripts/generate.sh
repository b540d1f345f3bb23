#!/bin/sh
set -eu
cd "$(dirname "$0")"
# A checkout of convgen, such as a Git submodule.
cargo run --quiet --manifest-path "../../Cargo.toml" -p gen-cli
