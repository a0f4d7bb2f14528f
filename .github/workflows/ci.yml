name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  PYTHONUTF8: "1"

defaults:
  run:
    shell: bash

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11"]
        include:
          - { os: ubuntu-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # uv cannot install from a shallow clone
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq xvfb
      - run: python -m pip install uv==0.14.0
      - run: uv sync --python "${{ matrix.python }}"
      - name: Find Chrome
        run: >-
          uv run --no-sync python -c "from mcp_core.settings import ChromeSettings;
          from mcp_core.transport.chrome.launch import find_browser;
          print('CHROME_BINARY=' + find_browser(ChromeSettings()))" >> "$GITHUB_ENV"
      - name: Lint and types
        run: |
          uv run --no-sync ruff check
          uv run --no-sync ruff format --check
          uv run --no-sync mypy
          uv run --no-sync lint-imports
      - name: Tests
        run: |
          APPS_BRIDGE=$(.ci/apps-bridge)
          if [ "$RUNNER_OS" = Windows ]; then APPS_BRIDGE=$(cygpath -w "$APPS_BRIDGE"); fi
          export APPS_BRIDGE
          uv run --no-sync pytest
      - run: .ci/packaging
      - run: .ci/protocol

  images:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build and start the team server
        run: |
          printf 'MCP_API_KEYS=%s\nVNC_PASSWORD=%s\n' "$(openssl rand -hex 24)" "$(openssl rand -hex 4)" > .env
          docker compose up --build --wait
          curl --fail --silent --show-error http://127.0.0.1:8000/health
          docker compose exec -T rynok marketplace-mcp doctor --offline
      - if: failure()
        run: docker compose logs
