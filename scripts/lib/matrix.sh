# Sourced by scripts/test. Provides the drivers and JDKs of the tests tagged "drivers", each in a
# variable KILN_TEST_*. A variable that is already set is used as it is.

matrix_cache=${XDG_CACHE_HOME:-$HOME/.cache}/kiln-tests

# install_from_conda VARIABLE PACKAGE [SUBFOLDER]
install_from_conda() {
  local variable=$1 package=$2 prefix=$matrix_cache/${2/=/-}
  [[ -z ${!variable-} ]] || return 0
  if [[ ! -f $prefix/.complete ]]; then
    command -v micromamba >/dev/null || return
    echo "Installing $package from conda-forge into $prefix..."
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$package" || return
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
    provide_jdk 17 || lacking+=' JDK 17;'
    provide_jdk 25 || lacking+=' JDK 25;'
  } 9>"$matrix_cache/lock"
}

ensure_matrix() {
  local lacking
  provide_matrix
  [[ -n $lacking ]] || return 0
  local reason="Missing:${lacking%;}. On Linux x86-64, this script installs them if micromamba is on the PATH."
  [[ ${CI-} != true ]] || fail "CI must run the tests on every driver and JDK. $reason"
  echo "LEAVING OUT the tests that need further drivers or JDKs. $reason" >&2
}
