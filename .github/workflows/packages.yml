name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    # The oldest Debian that we support, since the package needs its builder's C library or newer.
    container: ${{ matrix.container }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux, runner: ubuntu-24.04, container: "python:3.11-bookworm" }
          - { name: windows, runner: windows-2025 }
          - { name: macos-apple-silicon, runner: macos-15 }
          - { name: macos-intel, runner: macos-15-intel }
    defaults:
      run:
        shell: bash
    env:
      RUN: ${{ matrix.name == 'windows' && 'installer/run.cmd' || 'installer/run' }}
      PY_PYTHON3: "3.12"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.12"

      - name: Test
        run: |
          "$RUN" test

      - name: Prepare Windows
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
        run: |
          choco install nsis --no-progress
          if [ -n "$CERTIFICATE" ]; then
            base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/certificate.pfx"
            echo "WINDOWS_CERTIFICATE_FILE=$RUNNER_TEMP/certificate.pfx" >> "$GITHUB_ENV"
          fi

      - name: Prepare macOS
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          [ -n "$CERTIFICATE" ] || exit 0
          keychain="$RUNNER_TEMP/signing.keychain-db" key="$(uuidgen)"
          base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/certificate.p12"
          security create-keychain -p "$key" "$keychain"
          security set-keychain-settings -lut 7200 "$keychain"
          security unlock-keychain -p "$key" "$keychain"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$key" "$keychain" > /dev/null
          security list-keychains -d user -s "$keychain"
          identity="$(security find-identity -v -p codesigning "$keychain" | awk 'NR == 1 { print $2 }')"
          echo "MACOS_IDENTITY=$identity" >> "$GITHUB_ENV"

      # Also after a failed test, which still fails the job, so that one run shows every fault.
      - name: Build
        id: build
        if: ${{ !cancelled() }}
        env:
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: |
          "$RUN" package

      - name: Install it and open a kit
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            apt-get install -y xauth
            xvfb-run "$RUN" prove smoke
          else
            "$RUN" prove smoke
          fi

      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        with:
          name: ${{ matrix.name }}
          path: dist/
          if-no-files-found: error
