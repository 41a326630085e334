# Shared by the other scripts, which run from the repository's root.

has() { command -v "$1" >/dev/null; }

# as_root runs a command with the rights to install packages, if we can get them.
as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"
  elif has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then sudo "$@"
  else return 1
  fi
}

# need installs Debian packages. Elsewhere it prints the command given first, and fails.
need() {
  local otherwise=$1
  shift
  echo "Installing $*" >&2
  if has apt-get && as_root apt-get update -qq && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null; then
    return
  fi
  if has apt-get; then otherwise="sudo apt-get install $*"; fi
  echo "Could not install $*. Run: $otherwise" >&2
  return 1
}

# venv makes a Python environment with the given packages, once.
venv() {
  local dir=$1
  shift
  [ "$(cat "$dir/installed" 2>/dev/null)" = "$*" ] && return
  python3 -m venv "$dir" 2>/dev/null || { need "brew install python" python3-venv && python3 -m venv "$dir"; }
  "$dir/bin/pip" install -q "$@"
  echo "$*" >"$dir/installed"
}

# peers installs what graphrun is compared with.
peers() { venv .cache/peers browser-use==0.13.14 langgraph==1.3.6 langgraph-checkpoint-sqlite==3.1.2; }
