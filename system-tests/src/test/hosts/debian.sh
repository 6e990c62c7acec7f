#!/usr/bin/env bash
# The Debian system from which the hosts and the base images are made, and the checks of what a script needs.

refuse() {
  echo "$(basename "$0"): $1" >&2
  exit 2
}

# require PROGRAM...
require() {
  local program
  [ "$(id -u)" -eq 0 ] || refuse 'run this as root'
  for program; do
    command -v "$program" >/dev/null || refuse "$program must be on the PATH"
  done
}

# make_debian FOLDER: does nothing if it is there. The hosts have no way out, so it has the packages that the docs install.
make_debian() {
  local mirror
  [ ! -d "$1" ] || return 0
  # shellcheck disable=SC2016 # apt expands it.
  mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
  [ -n "$mirror" ] || refuse "apt knows no mirror of Debian; run 'apt-get update', or set DEBIAN_MIRROR"
  echo "Making a Debian 12 system in $1." >&2
  rm -rf "$1.draft"
  mkdir -p "$1.draft"
  unshare --mount debootstrap --variant=minbase \
    --include=systemd,systemd-sysv,dbus,procps,iproute2,sudo,openjdk-17-jre-headless,nginx \
    bookworm "$1.draft" "$mirror" >"$1.log" 2>&1 || refuse "debootstrap failed; $1.log says why"
  rm -f "$1.draft"/var/cache/apt/archives/*.deb
  mv "$1.draft" "$1"
}
