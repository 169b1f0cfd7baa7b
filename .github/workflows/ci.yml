name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The quick answer. Once the headers are cached, it downloads no wheel.
  generated-code:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: .cache/headers
          key: headers-${{ hashFiles('headers/pins.toml') }}
          restore-keys: headers-
      - run: sudo apt-get update && sudo apt-get install --yes libclang-dev
      - run: cargo xtask regen --check
      - run: cargo test --all-features --test layout
      - run: cargo xtask abi

  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # The wheels and the builds need more room than the runner has free.
      - run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: cargo test
      - run: cargo test --lib
