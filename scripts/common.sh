# Functions that the scripts share. Sourcing it moves to the project's top folder.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Tools at pinned versions are kept here, outside the tree.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/fangems-tools

have() { command -v "$1" >/dev/null; }

# install_debian PACKAGE... fails on a system that does not use Debian's packages.
install_debian() {
	have apt-get || return
	local as_root=(env DEBIAN_FRONTEND=noninteractive)
	[[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
	echo "Installing $*" >&2
	"${as_root[@]}" apt-get update -qq >&2 &&
		"${as_root[@]}" apt-get install -qq -y --no-install-recommends "$@" >&2
}

# install_conda FOLDER PACKAGE=VERSION fails on a system without micromamba.
install_conda() {
	have micromamba || return
	echo "Installing $2 in $1" >&2
	micromamba create -q -y -p "$1" -c conda-forge "$2" >&2
}

# go_tool NAME VERSION PACKAGE prints the path of a tool, and installs it if need be.
go_tool() {
	local prefix=$tools/$1-$2
	if [[ ! -x $prefix/bin/$1 ]]; then
		# conda-forge's build arrives in seconds, where compiling takes minutes.
		install_conda "$prefix" "$1=$2" || GOBIN=$prefix/bin go install "$3@v$2" || return
	fi
	echo "$prefix/bin/$1"
}

# find_initdb prints the path of an installed initdb, which is often not on PATH.
find_initdb() {
	command -v initdb && return
	local program
	for program in {/usr/lib/postgresql/,/usr/pgsql-,/opt/homebrew/opt/postgresql,/usr/local/opt/postgresql}*/bin/initdb; do
		[[ -x $program ]] && echo "$program" && return
	done
	return 1
}
