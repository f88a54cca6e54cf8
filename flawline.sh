#!/usr/bin/env bash
# Installs Flawline into ./.venv if need be, then runs it: ./flawline.sh run
# `./flawline.sh test` runs the tests, and `./flawline.sh exec COMMAND` any program of the environment.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"

uv="$(command -v uv || echo "$root/.tools/bin/uv")"
if [ ! -x "$uv" ]; then
  echo "Installing uv into $root/.tools" >&2
  python3 -m pip install --quiet --disable-pip-version-check --target "$root/.tools" uv >&2 || {
    python3 -m venv --clear "$root/.tools" && "$root/.tools/bin/pip" install --quiet uv >&2
  } || { echo "Flawline needs uv, or else python3 with pip or venv." >&2; exit 2; }
fi

if ! cmp -s "$root/uv.lock" "$root/.venv/installed.lock"; then
  echo "Installing Flawline into $root/.venv" >&2
  UV_PROJECT_ENVIRONMENT="$root/.venv" "$uv" sync --quiet --frozen --project "$root" >&2
  cp "$root/uv.lock" "$root/.venv/installed.lock"
fi

export PATH="$root/.venv/bin:$PATH:${uv%/*}"
case "${1:-}" in
  test) shift; cd "$root"; exec pytest "$@" ;;
  exec) shift; exec "$@" ;;
  *) exec flawline "$@" ;;
esac
