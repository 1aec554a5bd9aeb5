# shellcheck shell=bash
# Shared by the other scripts: installs what is missing and builds. Progress goes to standard error.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CONDA=$ROOT/build/conda
# So that one build folder finds what another has compiled.
export CCACHE_BASEDIR=$ROOT

DEBIAN_PACKAGES=(
    g++ cmake ninja-build ccache mold
    libabsl-dev libarchive-dev libcli11-dev libcsv-dev libfmt-dev libmd-dev libprotobuf-dev libprotozero-dev
    libre2-dev libsimdjson-dev libsqlite3-dev libutf8proc-dev libzstd-dev
    libbrotli-dev libhighwayhash-dev libisal-dev libsnappy-dev nlohmann-json3-dev protobuf-compiler zlib1g-dev
    qt6-base-dev qt6-l10n-tools qt6-svg-dev qt6-qpa-plugins libqt6svg6 libgl-dev libqcustomplot-dev libgraphviz-dev
    fonts-inter fonts-dejavu-core fonts-wqy-microhei
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev pybind11-dev python3-dev
)

# The series that were tried. cmake/Dependencies.cmake fetches the four libraries that conda-forge lacks.
CONDA_PACKAGES=(
    cmake ninja ccache git
    libabseil libarchive cli11=2 fmt=12 libmd libprotobuf=7 re2 simdjson=4 libsqlite libutf8proc zstd
    brotli isa-l snappy nlohmann_json=3 zlib libiconv
    qt6-main=6.8 graphviz=14 font-ttf-opensans
    gtest gmock rapidcheck benchmark pybind11 python=3.12
)
# What is built against this C library runs on RHEL 8 and all that is newer. A Mac uses Xcode's compiler.
[[ $OSTYPE == darwin* ]] || CONDA_PACKAGES+=(gxx=14 binutils "sysroot_linux-$(uname -m | sed s/x86_//)=2.28" libgl-devel)

missing_packages() {
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || echo "$package"
    done
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get; it needs its own equivalents of: $*" >&2
        return
    fi
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# install_from_conda NAME PACKAGE...: into build/NAME, unless just these are there
install_from_conda() {
    local folder=$ROOT/build/$1 tool
    shift
    [[ $(cat "$folder/.packages" 2>/dev/null) != "$*" ]] || return 0
    tool=$(type -P micromamba mamba conda | head -n 1) || true
    tool=${tool:-${MAMBA_EXE:-${CONDA_EXE:-}}}
    if [[ -z $tool ]]; then
        echo "This takes packages from conda-forge, and needs micromamba, mamba or conda on PATH. None of them needs root." >&2
        return 1
    fi
    echo "Installing from conda-forge into $folder" >&2
    # Programs that were built with the old one need it until the new one is whole.
    if [[ -f $folder/.packages ]]; then mv "$folder" "$folder.old"; fi
    rm -rf "$folder"
    if ! "$tool" create -y -q -p "$folder" --override-channels -c conda-forge "$@" >&2; then
        rm -rf "$folder"
        if [[ -d $folder.old ]]; then mv "$folder.old" "$folder"; fi
        return 1
    fi
    echo "$*" >"$folder/.packages"
    rm -rf "$folder.old"
}

# Prints "debian" or "conda". A checkout that has been built keeps to its choice, unless RIDGELINE_TOOLS gives another.
choose_tools() {
    if [[ -n ${RIDGELINE_TOOLS:-} ]]; then
        echo "$RIDGELINE_TOOLS"
    elif grep -qsF "$CONDA/" "$ROOT/build/release/CMakeCache.txt" || ! grep -qsE '^(1[2-9]|[2-9][0-9])\.' /etc/debian_version; then
        echo conda
    elif ((EUID == 0)) || [[ -z $(missing_packages "${DEBIAN_PACKAGES[@]}") ]] || sudo -n true 2>/dev/null ||
        { [[ -t 0 ]] && sudo -v 2>/dev/null; }; then
        echo debian
    else
        echo conda
    fi
}

# Sets TOOLS, and the environment in which CMake finds them.
install_tools() {
    TOOLS=$(choose_tools)
    case $TOOLS in
    debian) install_packages "${DEBIAN_PACKAGES[@]}" ;;
    conda)
        install_from_conda conda "${CONDA_PACKAGES[@]}"
        export PATH=$CONDA/bin:$PATH CMAKE_TOOLCHAIN_FILE=$ROOT/cmake/Conda.cmake
        ;;
    *)
        echo "RIDGELINE_TOOLS is \"$TOOLS\". It must be debian or conda." >&2
        return 1
        ;;
    esac
}

# build PRESET [TARGET...]
build() {
    local preset=$1 used=debian strict=""
    shift
    install_tools
    if [[ ! $preset =~ ^[a-z]+$ ]] || ! grep -qF "\"name\": \"$preset\"" "$ROOT/CMakePresets.json"; then
        echo "CMakePresets.json has no preset \"$preset\"." >&2
        return 2
    fi
    if grep -qsF "$CONDA/" "$ROOT/build/$preset/CMakeCache.txt"; then used=conda; fi
    # Ninja would not notice other libraries: a package's files have the date of its making.
    if [[ $used != "$TOOLS" || ($TOOLS == conda && $CONDA/.packages -nt $ROOT/build/$preset/CMakeCache.txt) ]]; then
        rm -rf "${ROOT:?}/build/${preset:?}"
    fi
    # conda-forge's compiler changes from day to day, and its warnings with it.
    [[ -z ${CI:-} || $TOOLS != debian ]] || strict=-DRIDGELINE_WERROR=ON
    (
        cd "$ROOT" || exit
        cmake --preset "$preset" $strict --log-level=NOTICE >/dev/null &&
            cmake --build --preset "$preset" ${1:+--target "$@"} >&2
    )
}
