#!/usr/bin/env bash
# Gradescope runs this once, to build its image. It expects the nim-arena source folder beside it.
set -euo pipefail

apt-get update
apt-get install -y curl g++ python3
export PATH="$HOME/.cargo/bin:$PATH"
command -v cargo >/dev/null || curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
cargo install --locked --path /autograder/source/nim-arena --root /autograder/source
