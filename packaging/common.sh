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

# Prints the version of Lexiscope.
version() {
    sed -n 's/^project(Lexiscope VERSION \([0-9.]*\) .*/\1/p' CMakeLists.txt
}

# Copies the terms of the named Debian packages into the folder $1/licences, with the common texts that they refer to.
copy_licences() {
    local folder=$1/licences package
    mkdir -p "$folder"
    for package in "${@:2}"; do cp "/usr/share/doc/$package/copyright" "$folder/$package.txt"; done
    cp -rL /usr/share/common-licenses "$folder"
}

# Copies the styles of Inter that the window uses into the data folder $1.
copy_fonts() {
    mkdir -p "$1/fonts"
    cp /usr/share/fonts/opentype/inter/Inter-{Regular,Italic,Medium,SemiBold,Bold}.otf "$1/fonts"
    copy_licences "$1" fonts-inter
}

# Copies the manual and Lexiscope's own terms into the folder $1.
copy_manual() {
    cp -r docs README.md CHANGELOG.md LICENSE packaging/copyright "$1"
    rm "$1/docs/screenshots"
}
