#!/usr/bin/env bash
# Three hosts on a bridge, each with a root folder of its own and a power switch. For use inside the namespaces that 'run' makes.
# shellcheck disable=SC2154 # 'scenario' sets folder, scratch, results and groups.

hosts=(host1 host2 host3)
public=licet.example.org
declare -A supervisors=() inits=()

# From a range that is reserved for documentation.
address() { echo "192.0.2.1${1#host}"; }

# Elasticsearch's nodes reach each other at these; fit_to_container says why.
second_address() { echo "127.1.0.1${1#host}"; }

make_network() {
  local host
  ip link set lo up
  ip link add bridge0 type bridge
  ip address add 192.0.2.1/24 dev bridge0
  ip link set bridge0 up
  {
    echo '127.0.0.1 localhost'
    for host in "${hosts[@]}"; do
      echo "$(address "$host") $host"
      echo "$(address "$host") $public"
    done
  } >"$scratch/hosts"
  mount --bind "$scratch/hosts" /etc/hosts
  # systemd-nspawn keeps its locks here.
  mount -t tmpfs tmpfs /run
}

# make_host HOST
make_host() {
  local root=$scratch/$1
  mkdir -p "$scratch/journals/$1"
  cp -a "$folder/debian" "$root"
  echo "$1" >"$root/etc/hostname"
  cp "$scratch/hosts" "$root/etc/hosts"
  openssl rand -hex 16 >"$root/etc/machine-id"
  cat >"$root/etc/systemd/network/10-bridge.network" <<NETWORK
[Match]
Name=host0
[Network]
Address=$(address "$1")/24
Address=$(second_address "$1")/24
IPv4RouteLocalnet=yes
LinkLocalAddressing=no
NETWORK
  systemctl --quiet --root "$root" enable systemd-networkd.service
}

# power_on HOST: returns once its systemd answers. The journal lies outside its root, where the report reads it.
power_on() {
  local root=$scratch/$1 group
  (
    for group in "${groups[@]}"; do
      group=$(mktemp --directory "$group/$1.XXXX")
      chmod 755 "$group"
      echo "$BASHPID" >"$group/cgroup.procs"
    done
    exec systemd-nspawn --boot --directory "$root" --machine "$1" --network-bridge bridge0 --register no --keep-unit \
      --console pipe --resolv-conf off --link-journal no --bind "$scratch/journals/$1:/var/log/journal"
  ) </dev/null >>"$results/$1.console" 2>&1 &
  supervisors[$1]=$!
  await 60 "$1 to boot" has_booted "$1"
  # The other hosts' second addresses lie across the bridge.
  on "$1" ip route delete local 127.0.0.0/8 table local
  await 60 "$1 to join the bridge" on "$1" ip route replace 127.1.0.0/24 dev host0 src "$(second_address "$1")"
}

has_booted() {
  inits[$1]=$(pgrep --parent "${supervisors[$1]}" --exact systemd) &&
    on "$1" systemctl --quiet is-active systemd-networkd.service 2>/dev/null
}

# power_off HOST: it falls silent, closes no connection, and all of its processes end at once. The hosts share one kernel,
# so writes that had not been synced still reach the disk.
power_off() {
  ip link set "vb-$1" down
  kill -KILL "${inits[$1]}"
  wait "${supervisors[$1]}" || true
  # The dead host's sockets would keep its network, and so the link's name, for minutes.
  ip link delete "vb-$1" 2>/dev/null || true
}

# on HOST COMMAND...: runs it there as root, in root's home.
on() {
  nsenter --target "${inits[$1]}" --mount --uts --ipc --net --pid --root --wd \
    env --ignore-environment --chdir /root HOME=/root PATH=/usr/local/sbin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# send HOST FILE...: copies them into root's home.
send() { cp -R --preserve=mode "${@:2}" "$scratch/$1/root"; }
