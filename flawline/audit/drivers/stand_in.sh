#!/bin/bash
# Takes the place of an installer, by the name under which it is called. Packages are prepared beforehand, so it
# installs nothing, runs what it was asked to run, and notes what it left out.
name=${0##*/}
note() { echo "$*" >>/flawline/deviations; }

run_tool() {
  while [[ $1 == -* ]]; do
    case $1 in
      --with | -w | --from | --python | -p | --index | --index-url | --extra-index-url | --with-requirements | --directory | --project) shift ;;
    esac
    shift
  done
  tool=${1%%[@=]*}
  shift
  exec "$tool" "$@"
}

case $name in
  pytest)
    kept=()
    while (($#)); do
      case $1 in
        --ctrf) note "pytest ran without --ctrf"; shift ;;
        --ctrf=*) note "pytest ran without --ctrf" ;;
        *) kept+=("$1") ;;
      esac
      shift
    done
    # The real command does not put the working directory on the import path.
    exec python3 -P -m pytest -p no:cacheprovider "${kept[@]}" ;;
  mv)
    # The installer left nothing to move, and its stand-in is on the PATH already.
    [[ $1 == */bin/uv || $1 == */bin/uvx ]] || exec /bin/mv "$@"
    note "not run: mv $*" ;;
  sudo) exec "$@" ;;
  date)
    # A date that is given outranks this one.
    exec /bin/date --date="+${FLAWLINE_DAYS_AHEAD:-0} days" "$@" ;;
  uvx)
    note "uvx ran its tool from the prepared packages"
    run_tool "$@" ;;
  uv)
    case $1 in
      run | tool)
        note "uv ran its tool from the prepared packages"
        [[ $1 == tool ]] && { shift; [[ $1 == run ]] || exit 0; }
        shift
        run_tool "$@" ;;
      venv)
        folder=.venv
        while shift && (($#)); do case $1 in -p | --python) shift ;; -*) ;; *) folder=$1 ;; esac; done
        mkdir -p "$folder/bin" /flawline/venv && echo 'deactivate() { :; }' >/flawline/venv/activate
        for tool in python python3 pip pytest; do
          [[ -e /flawline/venv/$tool ]] || printf '#!/bin/sh\nexec %s "$@"\n' "$(command -v $tool)" >/flawline/venv/$tool
        done
        # Links, so that they are not taken for an answer's work.
        chmod +x /flawline/venv/* && ln -sf /flawline/venv/* "$folder/bin" ;;
    esac
    note "not run: uv $*" ;;
  curl | wget)
    if [[ $* == *astral.sh/uv* ]]; then
      note "not run: the uv installer"
      mkdir -p "$HOME/.local/bin" && : >"$HOME/.local/bin/env"
    elif [[ $* =~ (localhost|127\.0\.0\.1) && -x /usr/bin/$name ]]; then
      exec "/usr/bin/$name" "$@"
    else
      note "offline, so refused: $name $*"
      echo "$name: Could not resolve host" >&2
      exit 6
    fi ;;
  *) note "not run: $name $*" ;;
esac
