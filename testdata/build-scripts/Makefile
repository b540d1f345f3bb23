# A checkout of convgen, such as a Git submodule.
GEN_CLI = cargo run --quiet --manifest-path "../../Cargo.toml" -p gen-cli

.PHONY: generate check

generate:
	$(GEN_CLI)

check:
	$(GEN_CLI) -- check
