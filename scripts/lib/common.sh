# Sourced by the scripts in the folder above.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)

# The JDK that Maven uses, so that what is built and what runs it are the same.
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# For JVMs that end before the JIT's second tier pays for itself. The first option alone cuts the
# code cache to 48 MiB, which Maven and the linters overflow; the second restores the usual size.
quick_jit=(-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m)

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

require_tools() {
  command -v "$java" >/dev/null && command -v mvn >/dev/null ||
    fail "Kiln needs JDK 17 or later and Maven. On Debian or Ubuntu: apt-get install default-jdk maven"
}

# maven_in FOLDER MAVEN_ARGUMENT...
# Prints nothing unless the build fails.
maven_in() {
  local log
  # Not -q, which hides the warning that fails a -Werror build, yet lets Maven's own through.
  if ! log=$(cd "$1" && mvn -B -ntp "${@:2}" 2>&1); then
    grep -v '^\[INFO\]' <<<"$log" >&2
    fail "The build failed."
  fi
}

# build MODULES SCOPE [MAVEN_ARGUMENT...]
# Compiles the modules and what they need, and lists each one's jars in target/SCOPE.classpath.
build() {
  local modules=$1 scope=$2
  shift 2
  require_tools
  echo "Building Kiln (the first build downloads its dependencies)..." >&2
  # Once a module's jar is shaded, Maven no longer lists the libraries that went into it.
  maven_in "$root" -pl "$modules" -am "$@" dependency:build-classpath package \
    -DincludeScope="$scope" -Dmdep.outputFile="target/$scope.classpath"
}

# run_module MODULE JAVA_ARGUMENT...
# Builds the module without its tests, then replaces the shell with a JVM on its class path.
run_module() {
  local module=$1
  shift
  build "$module" runtime -Dmaven.test.skip=true
  exec "$java" --enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=60 \
    -cp "$root/$module/target/classes:$(<"$root/$module/target/runtime.classpath")" "$@"
}
