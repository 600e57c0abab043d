# shellcheck shell=bash
# Sourced by ./dev. Finds a Chromium for the browser tests, or puts one in the user's cache.

# Unpacks Debian's package, with the libraries that this machine lacks. It needs no root.
unpack_debian_chromium() {
  local home=$1 package
  local apt=(apt-get -qq -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::State::Lists=$home/apt/lists" -o "Dir::Cache=$home/apt")
  rm -rf "$home"
  mkdir -p "$home"/apt/{lists,archives}/partial
  "${apt[@]}" update >&2
  "${apt[@]}" install --download-only --no-install-recommends --reinstall --yes \
    chromium chromium-common fonts-dejavu-core >&2
  for package in "$home"/apt/archives/*.deb; do dpkg -x "$package" "$home"; done
  rm -rf "$home/apt"
  echo "<fontconfig><dir>$home/usr/share/fonts</dir><cachedir>$home/fonts</cachedir></fontconfig>" \
    >"$home/fonts.conf"
  cat >"$home/chromium" <<SCRIPT
#!/bin/sh
libraries="$home/usr/lib/$(uname -m)-linux-gnu"
export LD_LIBRARY_PATH="\$libraries:\$libraries/pulseaudio:$home/lib/$(uname -m)-linux-gnu"
export FONTCONFIG_FILE="$home/fonts.conf"
exec "$home/usr/lib/chromium/chromium" "\$@"
SCRIPT
  chmod +x "$home/chromium"
}

use_chromium() {
  local name
  for name in chromium chromium-browser google-chrome "$CACHE/chromium/chromium"; do
    CHROMIUM=${CHROMIUM:-$(command -v "$name" || true)}
  done
  if [ -z "$CHROMIUM" ] && grep -qs '^ID=debian' /etc/os-release; then
    say "installing Chromium into $CACHE/chromium"
    unpack_debian_chromium "$CACHE/chromium"
    CHROMIUM=$CACHE/chromium/chromium
  elif [ -z "$CHROMIUM" ]; then
    npx playwright-core install --no-shell chromium >&2
    CHROMIUM=$(node -p 'require("playwright-core").chromium.executablePath()')
  fi
  export CHROMIUM
}
