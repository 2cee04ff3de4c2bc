# Provides the drivers, JDKs and Gradle of the integration tests and of the tests tagged "drivers"
# and "every-driver", each in a variable KILN_TEST_*. A variable that is already set is used as it is.

matrix_cache=${XDG_CACHE_HOME:-$HOME/.cache}/kiln-tests

install_packages() {
  local as_root=()
  command -v apt-get >/dev/null || return
  if ((EUID != 0)); then
    command -v sudo >/dev/null || return
    # Without a terminal nobody can type a password.
    if [[ -t 0 ]]; then as_root=(sudo); else as_root=(sudo -n); fi
  fi
  echo "Installing for the device tests, with apt-get: $*"
  # One unreachable source fails the update, yet the others may have the packages.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@"
}

# install_from_conda VARIABLE PACKAGE [SUBFOLDER [MICROMAMBA_OPTION...]]
install_from_conda() {
  local variable=$1 package=$2 prefix=$matrix_cache/${2/=/-}
  [[ -z ${!variable-} ]] || return 0
  if [[ ! -f $prefix/.complete ]]; then
    command -v micromamba >/dev/null || return
    echo "Installing $package from conda-forge into $prefix..."
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${@:4}" "$package" || return
    touch "$prefix/.complete"
  fi
  export "$variable=$prefix${3-}"
}

provide_jdk() {
  local variable=KILN_TEST_JDK_$1 home
  for home in "${JAVA_HOME-}" /usr/lib/jvm/*; do
    if [[ -z ${!variable-} && -x $home/bin/java ]] && grep -qs "^JAVA_VERSION=\"$1[.\"]" "$home/release"; then
      export "$variable=$home"
    fi
  done
  install_from_conda "$variable" "openjdk=$1" /lib/jvm
}

provide_oclgrind() {
  local library=/usr/lib/oclgrind/liboclgrind-rt-icd.so
  [[ -z ${KILN_TEST_OCLGRIND-} ]] || return 0
  [[ -f $library ]] || install_packages oclgrind || return
  [[ -f $library ]] && export KILN_TEST_OCLGRIND=$library
}

# Sets $lacking to what could not be provided.
provide_matrix() {
  lacking=
  if [[ $(uname -sm) != 'Linux x86_64' ]]; then
    lacking=' Linux on x86-64;'
    return
  fi
  mkdir -p "$matrix_cache"
  {
    # Another checkout may be installing into the same folder.
    flock 9
    install_from_conda KILN_TEST_POCL_7 pocl-cpu=7.1 || lacking+=' PoCL 7.1;'
    install_from_conda KILN_TEST_INTEL intel-opencl-rt=2026.2 || lacking+=" Intel's CPU runtime;"
    provide_oclgrind || lacking+=' Oclgrind;'
    provide_jdk 17 || lacking+=' JDK 17;'
    provide_jdk 25 || lacking+=' JDK 25;'
    # Its only dependency is a JDK of its own.
    install_from_conda KILN_TEST_GRADLE gradle=9.3.1 '' --no-deps || lacking+=' Gradle;'
  } 9>"$matrix_cache/lock"
}

ensure_matrix() {
  local lacking
  provide_matrix
  [[ -n $lacking ]] || return 0
  local reason="Missing:${lacking%;}. On Linux x86-64, this script installs them if micromamba and apt-get are on the PATH."
  [[ ${CI-} != true ]] || fail "CI must run the tests on every driver, JDK and build tool. $reason"
  echo "LEAVING OUT the tests that need further drivers, JDKs or Gradle. $reason" >&2
}
