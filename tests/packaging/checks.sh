# shellcheck shell=bash
# What the checks of packages and releases assert with.

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}
# expect WHAT TEXT PATTERN
expect() { grep -qE -- "$3" <<<"$2" || fail "$1: no \"$3\" in: $2"; }
