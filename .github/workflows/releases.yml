name: New releases

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install --yes libclang-dev
      # It fails if there is a release to pin, and GitHub then tells the maintainers.
      - name: Check for newer wheels
        run: |
          if ! cargo xtask outdated; then
            echo "::error::A pin may have a newer wheel. Run 'cargo xtask update', and commit the result."
            exit 1
          fi
      - run: cargo xtask audit
        if: ${{ !cancelled() }}
