name: New releases

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install --yes libclang-dev
      # It fails if there is a release to pin, and GitHub then tells the maintainers.
      - run: cargo xtask outdated
      - run: cargo xtask audit
        if: ${{ !cancelled() }}
