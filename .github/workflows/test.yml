# docs/platforms.md says what this adds to .ci/run.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, macos-15-intel]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ".[test]"

      - name: Get Praat and an empty drive (Windows)
        if: runner.os == 'Windows'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download --repo praat/praat --dir "$env:RUNNER_TEMP/zips" --pattern "*win*64*.zip"
          $zip = Get-ChildItem "$env:RUNNER_TEMP/zips" | Where-Object Name -NotMatch "arm" | Select-Object -First 1
          Expand-Archive $zip "C:/Program Files/Praat"
          subst Q: (New-Item -ItemType Directory "$env:RUNNER_TEMP/stick").FullName
          Add-Content $env:GITHUB_ENV "PRAATPROSODY_TEST_DRIVE=Q:"
      - name: Get Praat (macOS)
        if: runner.os == 'macOS'
        run: brew install --cask praat

      - run: python -m pytest -m portable
      - run: praatprosody praat install
      - name: Annotate an example from inside Praat
        run: praatprosody praat doctor
