# Sourced by the checks. Fetches what they need into a cache outside the checkout.
# Needs Debian 12 on x86-64, and root or sudo for whatever apt has yet to install.

REPOSITORY=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Absolute, since the scripts change folder.
PYTHON=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')
export PYTHON TFSENT_TOOLS=${TFSENT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/tfsent-tools}
UV=$TFSENT_TOOLS/uv/bootstrap/bin/uv
mkdir -p "$TFSENT_TOOLS"

apt_install() {
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# cached NAME COMMAND...: fills $TFSENT_TOOLS/NAME by running COMMAND in it, again only when
# COMMAND changes or did not finish.
cached() {
  local folder=$TFSENT_TOOLS/$1
  shift
  [[ -f $folder/.made && $(<"$folder/.made") == "$*" ]] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder"; "$@")
  echo "$*" >"$folder/.made"
}

# unpack_debs SUITE ARCHITECTURE PACKAGE...: into the current folder, with an apt state of
# its own, so that the system gains no foreign suite or architecture.
unpack_debs() {
  local suite=$1 architecture=$2 state=$PWD/.apt mirror deb
  shift 2
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
    grep -E '/debian/?$' | sed -n 1p)
  mkdir -p "$state/lists/partial"
  echo "deb [arch=$architecture] $mirror $suite main" >"$state/sources.list"
  local options=(
    -qq -o "Dir::State=$state" -o Dir::State::status=/dev/null -o "Dir::Cache=$state"
    -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=-
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o Acquire::Languages=none -o APT::Sandbox::User=root
  )
  apt-get "${options[@]}" update
  apt-get "${options[@]}" download "$@"
  for deb in ./*.deb; do dpkg-deb -x "$deb" .; done
  rm -rf "$state" ./*.deb
}

# uv picks Pythons and unpacks wheels for other platforms. Any Python can fetch it.
fetch_uv() {
  "$PYTHON" -m venv bootstrap
  bootstrap/bin/pip install -q --disable-pip-version-check "$1"
}

uv() {
  cached uv fetch_uv uv==0.14.0
  "$UV" --quiet "$@"
}

# new_environment VERSION FOLDER: an empty one with pip, activated. uv downloads that Python if the
# machine has none; pyenv shows it only the one that PYENV_VERSION names.
new_environment() {
  PYENV_VERSION=$1 uv venv --no-project --seed --python "$1" "$2"
  source "$2/bin/activate"
}

unpack_wheels() {
  uv pip install --python "$PYTHON" --target . --no-deps --only-binary :all: "$@"
}

# Sets $work to a folder that lasts as long as the script.
make_work_folder() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
}
