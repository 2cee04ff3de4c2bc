# A Debian 13 system in a folder, for the drivers and emulators that older systems lack. Making it,
# and installing into it, need root. Sourced after matrix.sh.

debian_root=$matrix_cache/debian-13

# in_debian COMMAND...
# Runs a command there, with this environment and working folder. The checkout, the home folder,
# /tmp and the JDK have their usual paths.
in_debian() {
  local as_user=() java_home
  ((EUID == 0)) || as_user=(--map-root-user)
  java_home=$(dirname -- "$(dirname -- "$(readlink -f -- "$(command -v "$java")")")")
  # The links in Debian's own JDKs lead to /etc.
  local shared=(/proc /dev /sys /tmp "$HOME" "$root" "$java_home" /etc/java-*-openjdk)
  PATH=$java_home/bin:$PATH:/usr/sbin unshare "${as_user[@]}" --mount bash -euc '
    system=$1 count=$2
    for folder in "${@:3:count}"; do
      if [[ -d $folder ]]; then
        mkdir -p "$system$folder"
        mount --rbind "$folder" "$system$folder"
      fi
    done
    exec chroot "$system" env -C "$PWD" "${@:3+count}"
  ' in_debian "$debian_root" "${#shared[@]}" "${shared[@]}" "$@"
}

# provide_debian PACKAGE...
# Makes the system if need be, and installs there what it lacks.
provide_debian() {
  mkdir -p "$matrix_cache"
  {
    # Another checkout may be installing into the same folder.
    flock 8
    if [[ ! -f $debian_root/.complete ]]; then
      ((EUID == 0)) || return
      command -v debootstrap >/dev/null || install_packages debootstrap || return
      echo "Making a Debian 13 system in $debian_root..."
      rm -rf --one-file-system "$debian_root"
      debootstrap --variant=minbase trixie "$debian_root" >/dev/null || return
      touch "$debian_root/.complete"
    fi
    if ! in_debian dpkg --status "$@" &>/dev/null; then
      ((EUID == 0)) || return
      echo "Installing into $debian_root: $*"
      in_debian apt-get update -qq || return
      in_debian env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
    fi
  } 8>"$debian_root.lock"
}
