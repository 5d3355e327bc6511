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

# from_conda_forge FOLDER PACKAGE...: through py-rattler, conda's library, so the machine needs no conda.
from_conda_forge() {
  install_once "$cache/rattler" from_pypi py-rattler
  PYTHONPATH=$cache/rattler python3 "$lib/conda_install.py" "$@" || fail "could not install ${*:2} from conda-forge"
}

# from_debian FOLDER PACKAGE...: unpacks the packages, and those they need that the system lacks.
from_debian() (
  open_apt "$1"
  unpack_with_dependencies "$@"
)

# from_debian_suite FOLDER SUITE PACKAGE...: as from_debian, from another release of Debian on the
# system's mirror. The packages bring all that they need, down to the C library.
from_debian_suite() (
  open_apt "$1"
  # shellcheck disable=SC2016 # apt-get's own notation
  mirror=$("${apt[@]}" indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || fail "${*:3} come from Debian $2, and apt's sources name no Debian mirror"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" >sources.list
  apt+=(-o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null -o Dir::State::Status=/dev/null)
  "${apt[@]}" update --error-on=any || fail "apt-get could not read the package lists of Debian $2"
  unpack_with_dependencies "$1" "${@:3}"
)

# open_apt FOLDER: enters a scratch folder, and sets $apt to an apt-get with package lists of its own.
# The system's may be empty or stale, and only root can update them.
open_apt() {
  has apt-get || fail "this needs Debian's packages, and there is no apt-get"
  mkdir -p "$1.apt/lists/partial" "$1"
  cd "$1.apt" || exit
  apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update || fail "apt-get could not read its package lists"
}

# unpack_with_dependencies FOLDER PACKAGE...
unpack_with_dependencies() {
  local plan packages
  plan=$("${apt[@]}" install --simulate --no-install-recommends "${@:2}") || fail "apt-get cannot provide ${*:2}"
  mapfile -t packages < <({ printf '%s\n' "${@:2}" && awk '$1 == "Inst" { print $2 }' <<<"$plan"; } | sort -u)
  unpack "$1" "${packages[@]}"
}

# unpack FOLDER PACKAGE...
unpack() {
  local package
  "${apt[@]}" download "${@:2}" || fail "apt-get could not download ${*:2}"
  for package in ./*.deb; do
    dpkg -x "$package" "$1"
  done
  rm -r "$1.apt"
}
