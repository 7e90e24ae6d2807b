# On a tag such as v0.1.0: tests and builds the program on each system, and publishes it with checksums and installers.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

env:
  RUST: "1.95"
  # The version that dist-workspace.toml names.
  DIST: https://github.com/axodotdev/cargo-dist/releases/download/v0.33.0/cargo-dist-installer

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUST" --profile minimal --no-self-update && rustup default "$RUST"
      - run: cargo test --locked --no-fail-fast

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runner, since the program will need at least its C library.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUST" --profile minimal --no-self-update --target "$TARGET" && rustup default "$RUST"
      - name: Install dist
        if: runner.os != 'Windows'
        run: curl --proto '=https' --tlsv1.2 -LsSf "$DIST.sh" | sh
      - name: Install dist on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: irm "${env:DIST}.ps1" | iex
      - name: Build the archive
        run: |
          dist build --tag="$GITHUB_REF_NAME" --artifacts=local --target="$TARGET" --output-format=json > manifest.json
          mv manifest.json "target/distrib/$TARGET-dist-manifest.json"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          if-no-files-found: error
          path: |
            target/distrib/*.zip*
            target/distrib/*.tar.xz*
            target/distrib/*-dist-manifest.json

  publish:
    needs: [test, build]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUST" --profile minimal --no-self-update && rustup default "$RUST"
      - name: Install dist
        run: curl --proto '=https' --tlsv1.2 -LsSf "$DIST.sh" | sh
      - uses: actions/download-artifact@v8
        with:
          path: target/distrib
          merge-multiple: true
      - name: Write the installers, which fetch from this repository
        run: |
          sed -i "/^\[package\]/a repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" Cargo.toml
          printf '%s\n' 'hosting = "github"' 'installers = ["shell", "powershell"]' >> dist-workspace.toml
          dist build --tag="$GITHUB_REF_NAME" --artifacts=global --output-format=json > manifest.json
          jq --raw-output .announcement_github_body manifest.json > notes.md
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --verify-tag --title "Galloper $GITHUB_REF_NAME" --notes-file notes.md \
            --prerelease="$(jq .announcement_is_prerelease manifest.json)" \
            target/distrib/{*.zip*,*.tar.xz*,*-installer.*,sha256.sum}
