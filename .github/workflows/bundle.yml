name: Bundles

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs on systems as new as the one that built it, so this names a release and not the latest.
          - { os: ubuntu-24.04, display: xvfb-run --auto-servernum }
          - { os: macos-latest, display: "" }
          - { os: windows-latest, display: "" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Build and self-test
        run: ${{ matrix.display }} python packaging/bootstrap.py bundle
      - uses: actions/upload-artifact@v4
        with:
          name: svmstudio-${{ matrix.os }}
          path: dist/svmstudio-*
          if-no-files-found: error
