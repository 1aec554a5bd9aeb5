# shellcheck shell=bash
# Shared by the other scripts: installs what is missing and builds. Progress goes to standard error.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

BUILD_PACKAGES=(
    g++ cmake ninja-build ccache mold
    libabsl-dev libarchive-dev libcli11-dev libcsv-dev libfmt-dev libmd-dev libprotobuf-dev libprotozero-dev
    libre2-dev libsimdjson-dev libsqlite3-dev libutf8proc-dev libzstd-dev
    libbrotli-dev libhighwayhash-dev libisal-dev libsnappy-dev nlohmann-json3-dev protobuf-compiler zlib1g-dev
    qt6-base-dev qt6-l10n-tools qt6-svg-dev qt6-qpa-plugins libqt6svg6 libgl-dev libqcustomplot-dev libgraphviz-dev
    fonts-inter fonts-dejavu-core fonts-wqy-microhei
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev pybind11-dev python3-dev
)

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get; it needs its own equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# install_from_conda NAME PACKAGE...: into build/NAME
install_from_conda() {
    local name=$1
    shift
    command -v micromamba >/dev/null || {
        echo "Installing $* needs micromamba." >&2
        return 1
    }
    micromamba create -y -q -p "$ROOT/build/$name" -c conda-forge "$@" >&2
}

# build PRESET [TARGET...]
build() {
    local preset=$1
    shift
    install_packages "${BUILD_PACKAGES[@]}"
    (
        cd "$ROOT" || exit
        cmake --preset "$preset" --log-level=WARNING ${CI:+-DRIDGELINE_WERROR=ON} >/dev/null &&
            cmake --build --preset "$preset" ${1:+--target "$@"} >&2
    )
}
