# shellcheck shell=bash
# What the scripts that build, test and package share. Source it from the top of the repository.

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian or Ubuntu packages that are missing, and says so first.
install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing missing system packages, which needs root: ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# Installs what building needs, and any more that are named.
# shellcheck disable=SC2120
install_packages() {
    local packages
    mapfile -t packages < <(grep -v '^#' packaging/packages.txt)
    install_missing "${packages[@]}" "$@"
}

# Builds the named target into build/release.
build() {
    install_packages
    [[ -f build/release/build.ninja && -z ${CI:-} ]] || cmake --preset release ${CI:+-DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DLEXISCOPE_LARGE_UNITS=ON}
    cmake --build --preset release --parallel "$(nproc)" --target "$1"
}
