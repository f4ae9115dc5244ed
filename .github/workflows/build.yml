name: build

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --locked
      - run: cargo install --locked --path . --root dist --no-track
      - uses: actions/upload-artifact@v4
        with:
          name: gomoku-${{ runner.os }}-${{ runner.arch }}
          path: |
            dist/bin
            LICENSE
            README.md
            man
