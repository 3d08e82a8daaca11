# shellcheck shell=bash disable=SC2034 # the scripts that source this use its variables
# Sourced by the other scripts, to install what is missing and to build. All its messages go to standard error.
# WATTYEAR_SETUP=apt, conda or none picks the source of packages; otherwise the first that can be used is taken.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build
python=/usr/bin/python3
conda_prefix=$root/build-conda/env
conda_record=$conda_prefix/wattyear-packages.txt # written once the environment is whole
advice= # what to install by hand, should the build fail

say() { printf '%s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

fail() {
    say "$@"
    exit 1
}

# listed COLUMN USE...: the packages in that column of packages.txt.
listed() {
    awk -v column="$1" -v uses=" ${*:2} " 'index(uses, " " $1 " ") && $column { print $column }' \
        "$root/scripts/packages.txt"
}

# The lines of standard input that FILE lacks.
lacking() { grep -vxFf "$1" || true; }

missing_from_debian() {
    local wanted
    mapfile -t wanted < <(listed 2 "$@")
    # shellcheck disable=SC2016 # dpkg-query expands these
    printf '%s\n' "${wanted[@]}" |
        lacking <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
            sed -n 's/^installed //p')
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Only administrators are asked for a password: sudo reports the attempts of others.
can_use_apt() {
    have apt-get || return
    ((EUID == 0)) && return
    have sudo && id -nG | grep -qwE 'sudo|admin|wheel' && [[ -t 2 ]] && return
    have sudo && sudo -n -l apt-get &>/dev/null
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o DPkg::Use-Pty=0 "$@" \
        </dev/null >&2
}

install_with_apt() {
    can_use_apt || return
    say "Installing Debian packages: $*"
    [[ ${apt_is_updated-} ]] || apt_get update || true # one unreachable source need not stop the rest
    export apt_is_updated=yes
    apt_get install -y --no-install-recommends "$@"
}

# A shell function named conda or mamba does not reach a script, but these variables do.
conda_program() {
    local program
    for program in micromamba "${MAMBA_EXE-}" mamba conda "${CONDA_EXE-}"; do
        command -v "$program" && return
    done
}

install_with_conda() {
    local wanted program output
    mapfile -t wanted < <(sed -n '/^dependencies:/,$s/^ *- //p' "$root/environment.yml" && listed 3 "$@")
    [[ -n $(printf '%s\n' "${wanted[@]}" | lacking <(cat "$conda_record" 2>/dev/null)) ]] || return 0
    program=$(conda_program) || return
    say "Installing conda-forge packages in $conda_prefix: ${wanted[*]}"
    # Anew, with its builds: adding to an environment pins its Python, for which the new packages may not exist yet.
    rm -rf "$root/build-conda"
    if ! output=$("$program" create --yes --prefix "$conda_prefix" --override-channels --channel conda-forge \
        "${wanted[@]}" </dev/null 2>&1); then
        say "$output"
        return 1
    fi
    printf '%s\n' "${wanted[@]}" >"$conda_record"
}

activate_conda() {
    build=$root/build-conda/build
    python=$conda_prefix/bin/python3
    export CONDA_PREFIX=$conda_prefix CMAKE_PREFIX_PATH=$conda_prefix PATH=$conda_prefix/bin:$PATH
    local script
    set +eu
    for script in "$conda_prefix"/etc/conda/activate.d/*.sh; do
        # shellcheck source=/dev/null
        [[ -f $script ]] && source "$script" >&2
    done
    set -eu
}

# provide USE...: installs the packages that packages.txt lists for these uses, and sets $build and $python to suit.
# Where nothing can install them it carries on, since they may be there by other means, such as modules.
provide() {
    local source=${WATTYEAR_SETUP-} missing
    [[ $source =~ ^(apt|conda|none|)$ ]] || fail "WATTYEAR_SETUP cannot be \"$source\"; choose from apt, conda, none"
    [[ -z $source && -f $conda_record ]] && source=conda
    mapfile -t missing < <(missing_from_debian "$@")
    if [[ $source != conda ]]; then
        ((${#missing[@]})) || return 0
        [[ $source != none ]] && install_with_apt "${missing[@]}" && return
    fi
    if [[ $source == conda || -z $source ]] && install_with_conda "$@"; then
        activate_conda
        return
    fi
    [[ $source != conda ]] || fail "Cannot install the packages of environment.yml with micromamba, mamba or conda."
    have dpkg-query || python=python3
    advice="These Debian packages, or their equivalents, are needed and could not be installed: ${missing[*]}
Install them as root, or put micromamba, mamba or conda on the PATH, and run this again."
}

give_up() {
    cat "$build/build.log" >&2
    fail "${advice:-The build failed.}"
}

# compile TARGET [CMAKE_OPTION...]: brings TARGET up to date in $build, saying nothing if it is.
compile() (
    mkdir -p "$build" && exec 9>"$build/build.lock"
    flock 9 2>/dev/null || true # scripts that start together take turns, on file systems that have locks
    if (($# > 1)) || [[ ! -f $build/cmake_install.cmake ]]; then
        have ninja && export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
        cmake -S "$root" -B "$build" -DWATTYEAR_PRECOMPILE=ON "${@:2}" </dev/null &>"$build/build.log" || give_up
    fi
    cmake --build "$build" --target "$1" --parallel "$(cores)" </dev/null 2>&1 | tee "$build/build.log" |
        sed -un '0,/Building C/s/.*Building C.*/Building wattyear.../p' >&2 || give_up
)

# Other people's data files, which are not in the repository.
find_reference_data() {
    [[ -n ${WATTYEAR_REFERENCE_DATA-} || -d $root/../shared/data ]] || return 0
    WATTYEAR_REFERENCE_DATA=$(realpath -m "${WATTYEAR_REFERENCE_DATA:-$root/../shared/data}")
    export WATTYEAR_REFERENCE_DATA
}

# At most 8, to be a good neighbour on a login node. nproc would obey the OpenMP variables.
cores() {
    local count
    count=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
    echo $((count < 8 ? count : 8))
}
