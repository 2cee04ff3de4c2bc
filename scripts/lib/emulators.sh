# A JDK for Windows under wine, and one for arm64 Linux under qemu, each with PoCL. Sourced after
# debian.sh.

# A system of their own, so that their PoCL is no platform in the tests of other drivers.
debian_root=$matrix_cache/debian-13-emulators

# Sets $KILN_TEST_WINDOWS_JDK, unless it is set.
provide_windows() {
  # Wine hands OpenCL calls on to the driver of Linux.
  provide_debian wine wine64 pocl-opencl-icd ocl-icd-libopencl1 || return
  # The same package for Linux has a folder of the same name.
  local matrix_cache=$matrix_cache/windows
  mkdir -p "$matrix_cache"
  {
    flock 9
    install_from_conda KILN_TEST_WINDOWS_JDK openjdk=17 /Library/lib/jvm --platform win-64 --no-deps
  } 9>"$matrix_cache/lock"
}

# These two are paths inside the Debian system.
arm64_root=/opt/arm64
arm64_jdk=$arm64_root/usr/lib/jvm/java-21-openjdk-arm64

provide_arm64() {
  provide_debian qemu-user binutils-aarch64-linux-gnu libgcc-14-dev-arm64-cross libc6-dev-arm64-cross ||
    return
  {
    flock 9
    [[ -f $debian_root$arm64_root/.complete ]] ||
      in_debian bash -euc "$(declare -f unpack_arm64); unpack_arm64 \"\$@\"" bash "$arm64_root" "$arm64_jdk"
  } 9>"$debian_root.lock"
}

# unpack_arm64 FOLDER JDK
# Runs in the Debian system. The packages are not installed, since their scripts could not run.
unpack_arm64() {
  local folder=$1 jdk=$2 package link
  echo "Unpacking a JDK and PoCL for arm64..."
  rm -rf "$folder"
  mkdir -p "$folder"/apt/{lists,archives}/partial "$folder"/{usr/lib,host}
  touch "$folder/apt/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State="$folder/apt" -o Dir::State::status="$folder/apt/status" -o Dir::Cache="$folder/apt")
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends \
    openjdk-21-jre-headless pocl-opencl-icd ocl-icd-libopencl1 >/dev/null
  for package in "$folder"/apt/archives/*.deb; do
    dpkg -x "$package" "$folder"
  done
  rm -rf "$folder/apt"
  ln -sfn usr/lib "$folder/lib"
  # The JDK's links to its settings must stay inside the folder.
  find "$jdk" -lname '/*' | while IFS= read -r link; do
    ln -sfn "$folder$(readlink "$link")" "$link"
  done

  # Linux cannot start a program for arm64 by itself, so what the JVM and PoCL start is replaced.
  cat >"$folder/host/aarch64-unknown-linux-gnu-ld" <<'END'
#!/bin/sh
exec aarch64-linux-gnu-ld -L /usr/lib/gcc-cross/aarch64-linux-gnu/14 "$@"
END
  mv "$jdk/bin/java" "$jdk/bin/java-arm64"
  # Unless its own folders come first, the JVM starts itself again. PoCL finds its data by its path.
  local libraries=$jdk/lib/server:$jdk/lib:$jdk/../lib:$folder/usr/lib/aarch64-linux-gnu
  cat >"$jdk/bin/java" <<END
#!/bin/sh
export PATH=$folder/host:\$PATH
exec qemu-aarch64 -cpu cortex-a72 -L $folder -E LD_LIBRARY_PATH=$libraries \\
  $jdk/bin/java-arm64 -Djdk.lang.Process.launchMechanism=FORK -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "\$@"
END
  chmod +x "$jdk/bin/java" "$folder"/host/*
  touch "$folder/.complete"
}
