# shellcheck shell=bash
# Installs programs into the user's cache, with no need for root. To be sourced.

# shellcheck disable=SC2034 # for the scripts that source this
cache=${XDG_CACHE_HOME:-$HOME/.cache}/seqdb
lib=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 2
}

has() {
  command -v "$1" >/dev/null
}

# install_once TARGET INSTALLER [ARGUMENT...]
# Runs `INSTALLER FOLDER ARGUMENT...` unless TARGET exists. TARGET becomes a link to the finished
# folder in one step, so an interrupted or concurrent run never leaves half an install.
install_once() (
  target=$1 installer=$2
  shift 2
  [[ ! -e $target ]] || exit 0
  mkdir -p "$(dirname "$target")"
  exec >&2 9>"$target.lock"
  # The lock only saves doing the work twice.
  if has flock; then flock 9; fi
  [[ ! -e $target ]] || exit 0

  echo "Installing $target"
  draft=$(mktemp -d "$target.XXXXXX")
  trap '[[ $target -ef $draft/files ]] || rm -rf "$draft"' EXIT
  "$installer" "$draft/files" "$@" 9>&-
  [[ -e $target ]] || ln -sfn "$draft/files" "$target"
)

# from_pypi FOLDER PIP_ARGUMENT...: FOLDER is for PYTHONPATH.
from_pypi() {
  local folder=$1 python=python3
  shift
  if ! python3 -m pip --version >/dev/null 2>&1; then
    python3 -m venv "$folder.venv" || fail "installing $* needs Python 3 with pip or venv"
    python=$folder.venv/bin/python
  fi
  "$python" -m pip install --quiet --target "$folder" "$@" || fail "pip could not install $*"
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
  local folder=$1 tool
  shift
  for tool in micromamba mamba conda; do
    if has $tool; then
      $tool create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" ||
        fail "$tool could not install $*"
      return
    fi
  done
  has python3 || fail "installing $* needs micromamba, mamba, conda, or Python 3 with pip"
  from_pypi "$folder.rattler" py-rattler
  PYTHONPATH=$folder.rattler python3 "$lib/conda_install.py" "$folder" "$@" || fail "py-rattler could not install $*"
  rm -r "$folder.rattler"
}

# from_debian FOLDER PACKAGE...: unpacks the packages, and those they need that the system lacks.
from_debian() (
  local folder=$1
  shift
  has apt-get || fail "there is no apt-get: install $* with the system's package manager"
  # Lists of our own, because the system's may be empty or stale, and only root can update them.
  mkdir -p "$folder.apt/lists/partial" "$folder"
  cd "$folder.apt" || exit
  apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update || fail "apt-get could not read its package lists"
  plan=$("${apt[@]}" install --simulate --no-install-recommends "$@") || fail "apt-get cannot provide $*"
  { printf '%s\n' "$@" && awk '$1 == "Inst" { print $2 }' <<<"$plan"; } | sort -u | xargs "${apt[@]}" download ||
    fail "apt-get could not download $*"
  for package in ./*.deb; do
    dpkg -x "$package" "$folder"
  done
  rm -r "$folder.apt"
)
