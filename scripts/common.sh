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
