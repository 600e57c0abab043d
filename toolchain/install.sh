# shellcheck shell=bash
# Sourced by ./dev. Installs the pinned toolchain into the user's cache and puts it on PATH.

MICROMAMBA_RELEASE=2.9.0-0
# conda-forge's libduckdb has no headers. The C API header comes from DuckDB's own npm package.
DUCKDB_HEADER_PACKAGE=duckdb@1.4.4
DUCKDB_HEADER_PACKAGE_SHA256=5bb967dcbcd517670ba5f169f238fb9d6787e53752c60ebe24386169d76941ed

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/slotwise

case "$(uname -s)-$(uname -m)" in
  Linux-x86_64) PLATFORM=linux-64 ;;
  Linux-aarch64) PLATFORM=linux-aarch64 ;;
  Darwin-x86_64) PLATFORM=osx-64 ;;
  Darwin-arm64) PLATFORM=osx-arm64 ;;
  *) fail "no toolchain for $(uname -s) on $(uname -m)" ;;
esac

sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1; }

packages() {
  grep -v '^#' toolchain/packages.txt
  case $PLATFORM in
    linux-*) cat toolchain/linux.txt && echo "sysroot_$PLATFORM=2.28" ;;
    *) cat toolchain/macos.txt ;;
  esac
}

find_micromamba() {
  command -v micromamba && return
  if [ ! -x "$CACHE/micromamba" ]; then
    local release=https://github.com/mamba-org/micromamba-releases/releases/download
    mkdir -p "$CACHE"
    curl -fsSL -o "$CACHE/micromamba.part" "$release/$MICROMAMBA_RELEASE/micromamba-$PLATFORM" ||
      fail "could not download micromamba; install it and run this again"
    chmod +x "$CACHE/micromamba.part"
    mv "$CACHE/micromamba.part" "$CACHE/micromamba"
  fi
  echo "$CACHE/micromamba"
}

# create_environment DIRECTORY PACKAGE...
create_environment() {
  local directory=$1 micromamba
  shift
  micromamba=$(find_micromamba)
  rm -rf "$directory"
  "$micromamba" create --yes --quiet --prefix "$directory" --override-channels -c conda-forge "$@" >&2
}

install_duckdb_header() {
  local scratch archive
  scratch=$(mktemp -d)
  archive=$scratch/$(cd "$scratch" && npm pack --silent "$DUCKDB_HEADER_PACKAGE")
  [ "$(sha256 <"$archive")" = "$DUCKDB_HEADER_PACKAGE_SHA256" ] ||
    fail "$DUCKDB_HEADER_PACKAGE does not match its checksum"
  tar -xzOf "$archive" package/src/duckdb/src/include/duckdb.h >"$TOOLCHAIN/include/duckdb.h"
  rm -rf "$scratch"
}

use_toolchain() {
  TOOLCHAIN=$CACHE/toolchain-$({ packages && echo "$DUCKDB_HEADER_PACKAGE"; } | sha256 | cut -c1-12)
  export PATH=$TOOLCHAIN/bin:$PATH SLOTWISE_TOOLCHAIN=$TOOLCHAIN
  export CCACHE_DIR=$CACHE/ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
  [ ! -e "$TOOLCHAIN/.complete" ] || return 0
  say "installing the toolchain into $TOOLCHAIN"
  # shellcheck disable=SC2046
  create_environment "$TOOLCHAIN" $(packages)
  install_duckdb_header
  touch "$TOOLCHAIN/.complete"
}

# use_node_packages DIRECTORY
use_node_packages() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock" && return
  say "installing npm packages in $1"
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund >&2)
  cp "$1/package-lock.json" "$1/node_modules/.installed-lock"
}
