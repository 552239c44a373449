name: Test and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, command: .ci/run }
          - { os: windows-latest, command: ./run.cmd test }
          - { os: macos-latest, command: ./run test }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      PYTEST_ADDOPTS: --timeout 300
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the system's libraries
        if: runner.os == 'Linux'
        run: packaging/set-up test <<<y
      - run: ${{ matrix.command }}

  package:
    strategy:
      fail-fast: false
      matrix:
        # A bundle runs only on a Linux as new as the one that built it.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the system's libraries
        if: runner.os == 'Linux'
        run: packaging/set-up <<<y
      - run: python -m pip install --editable ".[test,package]"

      - name: Build and test the wheel
        run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          python -m venv build/wheel
          python -m pip --python build/wheel install dist/*.whl
          python -m tests.packages.smoke build/wheel/${{ runner.os == 'Windows' && 'Scripts/musrec.exe' || 'bin/musrec' }}

      - name: Build the bundle
        run: pyinstaller packaging/musrec.spec
      - name: Test and pack the bundle
        if: runner.os == 'Linux'
        run: |
          python -m tests.packages.smoke dist/musrec/musrec
          tar -C dist -caf dist/musrec-linux.tar.xz musrec
      - name: Build and test the installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --no-progress
          "/c/Program Files (x86)/NSIS/makensis" packaging/installer.nsi
          python -m tests.packages.installer dist/musrec-*-setup.exe
      - name: Test and pack the app
        if: runner.os == 'macOS'
        run: |
          python -m tests.packages.smoke dist/musrec.app/Contents/MacOS/musrec
          ditto -c -k --keepParent dist/musrec.app dist/musrec-macos.zip

      - uses: actions/upload-artifact@v4
        with:
          name: musrec-${{ runner.os }}
          path: |
            dist/*.whl
            dist/*.tar.xz
            dist/*-setup.exe
            dist/*.zip
