# Builds the addon on each platform, packs them all into one tarball, and tries that on each
# platform. The loader that napi-rs generates picks the addon for the machine that it runs on.
name: Prebuild

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04, container: 'rust:alpine' }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    steps:
      - if: matrix.container
        run: apk add build-base cmake nodejs npm
      - uses: actions/checkout@v5
      - if: ${{ !matrix.container }}
        uses: actions/setup-node@v5
        with:
          node-version: 'lts/*'
      - run: npm ci --ignore-scripts
      - run: npm run build:addon -- --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.target }}
          path: native/*.node
          if-no-files-found: error

  pack:
    needs: build
    # Packing builds the addon again for this platform, so it runs where that one was built.
    runs-on: ubuntu-22.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 'lts/*'
      - run: npm ci
      - uses: actions/download-artifact@v5
        with:
          pattern: addon-*
          path: native
          merge-multiple: true
      - run: npm pack && mv hornbook-*.tgz hornbook.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: hornbook.tgz

  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04 }
          - { runner: ubuntu-22.04-arm }
          - { runner: ubuntu-24.04, container: 'node:lts-alpine' }
          - { runner: macos-15 }
          - { runner: macos-15-intel }
          - { runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - if: ${{ !matrix.container }}
        uses: actions/setup-node@v5
        with:
          node-version: 'lts/*'
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - run: npm ci --ignore-scripts
      - run: npm run test:package -- hornbook.tgz
