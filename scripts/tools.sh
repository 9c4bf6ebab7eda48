# shellcheck shell=bash
# Finds or installs the tools that the other scripts need. They are cached outside the checkout, so a fresh clone reuses them.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1
CACHE=${RUSHLIGHT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rushlight}
WASM=wasm32-unknown-unknown
# A published site should not name its builder's home directory. Flags cannot hold a space.
case ${CARGO_HOME:-$HOME} in
  *" "*) ;;
  *) export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=" ;;
esac
RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
# The newest wasm target on conda-forge, for machines where rustup cannot add one.
FALLBACK_RUST_VERSION=1.96
NODE_VERSION=26
# Compiled only where Trunk is not installed and conda-forge's build is unavailable.
TRUNK_VERSION=0.22.1
WLLAMA_VERSION=3.13.0
mkdir -p "$CACHE"

log_status() { printf '\033[1m%s\033[0m\n' "$*" >&2; }
has_command() { command -v "$1" >/dev/null 2>&1; }

# fail_missing_tool WHAT COMMAND
fail_missing_tool() {
  printf 'Rushlight needs %s and could not install it. Run this, then try again:\n\n    %s\n\n' "$1" "$2" >&2
  exit 1
}

# install_from_conda NAME PACKAGE...: puts the packages on PATH, fetching them once.
install_from_conda() {
  local prefix=$CACHE/$1
  shift
  if [ ! -f "$prefix/.installed" ]; then
    has_command micromamba || return 1
    log_status "Installing $* with micromamba"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return 1
    touch "$prefix/.installed"
  fi
  PATH=$prefix/bin:$PATH
}

# install_from_cargo DIRECTORY CRATE [OPTION...]: puts the crate's binaries on PATH, compiling them once.
# The build is unoptimised, because these tools compile for longer than they ever run.
install_from_cargo() {
  local root=$CACHE/$1
  shift
  if [ ! -d "$root/bin" ]; then
    log_status "Compiling $1 (once; a few minutes)"
    cargo install --quiet --locked --debug --root "$root" "$@" || fail_missing_tool "$1" "cargo install --locked $*"
  fi
  PATH=$root/bin:$PATH
}

can_use_apt() { [ "$(id -u)" = 0 ] && has_command apt-get; }

# install_from_apt [OPTION...] PACKAGE...
install_from_apt() {
  can_use_apt || return 1
  log_status "Running apt-get install $*"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

has_required_rust() {
  has_command rustc && [ "$(rustc --version | cut -d. -f2)" -ge "${RUST_VERSION#1.}" ] &&
    cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1
}

has_wasm_target() { [ -d "$(rustc --print target-libdir --target $WASM 2>/dev/null)" ]; }

# Puts scripts/wasm-fallback/cargo on PATH, which sends wasm builds to conda-forge's toolchain.
use_fallback_wasm_toolchain() {
  local native_path=$PATH
  install_from_conda "rust-$FALLBACK_RUST_VERSION" "rust=$FALLBACK_RUST_VERSION" "rust-std-$WASM=$FALLBACK_RUST_VERSION" || return 1
  PATH=$native_path
  NATIVE_CARGO=${NATIVE_CARGO:-$(command -v cargo)}
  export NATIVE_CARGO FALLBACK_RUST_BIN=$CACHE/rust-$FALLBACK_RUST_VERSION/bin
  PATH=$PWD/scripts/wasm-fallback:$PATH
}

require_rust() {
  local install="rustup toolchain install $RUST_VERSION --no-self-update --profile minimal --component clippy,rustfmt"
  if ! has_required_rust; then
    has_command rustup || fail_missing_tool "Rust $RUST_VERSION" "curl --proto '=https' -sSf https://sh.rustup.rs | sh"
    # A separate toolchain, so that the default one is not upgraded without being asked.
    export RUSTUP_TOOLCHAIN=$RUST_VERSION
    has_required_rust || $install || fail_missing_tool "Rust $RUST_VERSION" "$install"
    PATH=$(dirname "$(rustup which cargo)"):$PATH
  fi
  has_wasm_target || { has_command rustup && rustup target add $WASM >&2 && has_wasm_target; } || use_fallback_wasm_toolchain ||
    fail_missing_tool "Rust's wasm target" "rustup target add $WASM"
  has_command cc || fail_missing_tool "a C compiler" "sudo apt-get install build-essential   # macOS: xcode-select --install"
}

# Debian's and Ubuntu's can be too old for the passes that index.html names.
can_optimize_wasm() { has_command wasm-opt && [ "$(wasm-opt --version | grep -oE '[0-9]+' | head -n 1)" -ge 116 ]; }

require_wasm_bindgen() {
  # The tool must match the library exactly.
  local version
  version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    install_from_cargo "wasm-bindgen-$version" wasm-bindgen-cli --version "$version"
}

require_trunk() {
  has_command trunk || install_from_conda trunk trunk ||
    install_from_cargo "trunk-$TRUNK_VERSION" trunk --version "$TRUNK_VERSION"
  can_optimize_wasm || install_from_conda binaryen binaryen || log_status "With no recent wasm-opt, the page will be a little larger."
  has_command brotli || install_from_conda brotli brotli || true
  require_wasm_bindgen
  require_wllama
  # Trunk runs offline, so that it uses these tools instead of downloading its own; that keeps cargo offline too.
  cargo fetch --locked --quiet
}

# install_from_npm PACKAGE SHA512 DIRECTORY: unpacks one package, without needing Node.
install_from_npm() {
  local archive=$3/package.tgz
  mkdir -p "$3"
  curl --fail --silent --show-error --location --retry 3 --output "$archive" \
    "${npm_config_registry:-https://registry.npmjs.org}/$1/-/${1#*/}-$WLLAMA_VERSION.tgz" &&
    [ "$(openssl dgst -sha512 -binary "$archive" | openssl base64 -A)" = "$2" ] && tar -xzf "$archive" -C "$3"
}

# wllama runs a model in the browser. The site hosts its own copy.
require_wllama() {
  export WLLAMA=$CACHE/wllama-$WLLAMA_VERSION
  [ ! -d "$WLLAMA" ] || return 0
  log_status "Fetching wllama"
  local work=$CACHE/wllama-work
  { install_from_npm @wllama/wllama ZvoRdQAn+E+18EvQ9qS036gudiI9rbZRBJgG/qNICPPwrA0Y6SMMdbziz/j7K/0WxcbJlhaRraVIYsnEy732NA== "$work/main" &&
    install_from_npm @wllama/wllama-compat MSWwyzVXpwkstvIGzOsQ9jlRm8kY5S5J0Gdw4E6M9mXqhgO/5tj+YNfxSoqN1GvsAOwui95JPtwX3hO6VZkbzg== "$work/compat"; } ||
    fail_missing_tool wllama "sudo apt-get install curl openssl   # and check that the npm registry can be reached"
  mkdir -p "$work/site"
  cp "$work/main/package/esm/index.min.js" "$work/site/index.js"
  cp "$work/main/package/esm/wasm/wllama.wasm" "$work/site/wllama.wasm"
  cp "$work/main/package/LICENCE" "$work/site/LICENCE.txt"
  cp "$work/compat/package/wasm/wllama.js" "$work/site/compat.js"
  cp "$work/compat/package/wasm/wllama.wasm" "$work/site/compat.wasm"
  for file in "$work"/site/*.{js,wasm}; do gzip -9 -n -c "$file" >"$file.gz"; done
  mv "$work/site" "$WLLAMA"
  rm -r "$work"
}

require_node() {
  node -e "process.exit(parseInt(process.versions.node) < $NODE_VERSION ? 1 : 0)" 2>/dev/null ||
    install_from_conda "node-$NODE_VERSION" "nodejs>=$NODE_VERSION" ||
    fail_missing_tool "Node.js $NODE_VERSION or later" "brew install node   # or download it from https://nodejs.org"
  local suite
  for suite in tests/browser tests/proxy; do
    [ $suite/node_modules/.package-lock.json -nt $suite/package-lock.json ] ||
      npm ci --prefix $suite --no-audit --no-fund --loglevel=error
  done
}

find_chromium() {
  local name
  for name in "${CHROMIUM:-}" chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
    "$(cd tests/browser && node -p 'require("playwright-core").chromium.executablePath()')"; do
    if has_command "$name"; then
      CHROMIUM=$(command -v "$name")
      export CHROMIUM
      return
    fi
  done
  return 1
}

require_chromium() {
  find_chromium || install_from_apt chromium || true
  find_chromium || (cd tests/browser && npx playwright-core install chromium) || true
  find_chromium || fail_missing_tool Chromium "sudo apt-get install chromium   # or set CHROMIUM to your browser's path"
}

# skip_missing_tool WHAT COMMAND: the tests that need the tool are skipped. That is not allowed in CI, nor where installing it should have worked.
skip_missing_tool() {
  if [ -n "${CI:-}" ] || can_use_apt; then fail_missing_tool "$@"; fi
  log_status "The tests that need $1 will be skipped. To run them: $2"
}

find_firefox() {
  local name
  for name in "${FIREFOX:-}" firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox; do
    if has_command "$name"; then
      FIREFOX=$(command -v "$name")
      export FIREFOX
      return
    fi
  done
  return 1
}

install_optional_firefox() {
  find_firefox || install_from_apt --no-install-recommends firefox-esr || true
  if find_firefox; then
    has_command geckodriver || install_from_conda geckodriver geckodriver || install_from_cargo geckodriver-cargo geckodriver
  else
    skip_missing_tool Firefox "sudo apt-get install firefox-esr   # macOS: brew install --cask firefox"
  fi
}

install_optional_webkit() {
  { has_command WebKitWebDriver && has_command Xvfb; } || install_from_apt --no-install-recommends webkit2gtk-driver xvfb ||
    skip_missing_tool WebKitGTK "sudo apt-get install webkit2gtk-driver xvfb   # Linux only"
}

install_optional_nginx() {
  PATH=$PATH:/usr/sbin
  has_command nginx || install_from_apt --no-install-recommends nginx-light ||
    skip_missing_tool nginx "sudo apt-get install nginx-light   # macOS: brew install nginx"
}

# Builds the site into dist/. Trunk's --release adds only wasm-opt, which the page can do without.
build_site() {
  local should_optimize=false
  can_optimize_wasm && should_optimize=true
  log_status "Building the site"
  trunk build --offline --locked --cargo-profile web --release=$should_optimize >&2
}
