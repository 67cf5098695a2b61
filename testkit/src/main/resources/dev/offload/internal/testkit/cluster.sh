#!/usr/bin/env bash
# A cluster on one machine: a network namespace for each node, joined by a bridge in a further one. The namespaces have
# no names, so nothing outside them changes, and they end with the processes that hold them.
# Each node has its own /dev/shm and /tmp. What the user had in /tmp before is on all nodes, as on a shared file system.
# As with Docker installed, all have an interface docker0 with the same address, which leads to no other.
# This file's name says what it does, because Open MPI and Offload each want a command of their own:
#   hold COUNT           makes nodes n1 to nCOUNT, prints "ready", and holds them until standard input ends
#   enter NODE CMD       runs a command on a node
#   agent NODE WORDS     does as ssh would, for any of the node's names in the file "hosts"
#   link NODE down|up    cuts a node's links, or restores them
#   share NODE [PATH]    shows a node one entry of the machine's /tmp, or all that are there now
#   crash NODE           cuts a node's links, kills its processes and empties its /dev/shm. "link NODE up" boots it.
#   network NAME PREFIX  joins all nodes by a further network, in which node i has the address PREFIX.i
set -euo pipefail
shopt -s nullglob dotglob
PATH=$PATH:/usr/sbin:/sbin
folder=$(dirname "$0")

as_root=()
join_user=()
if ((EUID != 0)); then
  as_root=(--user --map-root-user)
  join_user=(--user --preserve-credentials)
fi

# The id of a dead holder may have gone to any process of the machine, whose namespaces must not pass for a node's.
holder_of() {
  local pid
  pid=$(<"$folder/$1.pid")
  if [[ ! /proc/$pid/fd/5 -ef $folder/hosts ]]; then
    echo "the process that held $1 has ended" >&2
    return 1
  fi
  echo "$pid"
}

enter() {
  local pid
  pid=$(holder_of "$1")
  exec nsenter --target "$pid" "${join_user[@]}" --net --uts --mount "--wd=$PWD" "${@:2}"
}

node_count() {
  local nodes=("$folder"/n*.pid)
  echo "${#nodes[@]}"
}

add_node() {
  local node=n$1 pid
  echo "10.77.0.$1 $node" >>"$folder/hosts"
  mkdir -p "$folder/$node.tmp"
  chmod 1777 "$folder/$node.tmp"
  # It says when it is in its namespaces, and then waits for the end of our standard input. It keeps the machine's /tmp
  # open, for share.
  # shellcheck disable=SC2016 # the inner shell expands these
  read -r pid < <(unshare --net --uts --mount sh -ec 'hostname "$0"; exec 4</tmp
    printf "%s\n" "link set lo up" "link add docker0 up type bridge" "address add 172.17.0.1/16 dev docker0" | ip -batch -
    mount --bind "$1" /tmp; mount -t tmpfs none /dev/shm; echo $$; exec cat >/dev/null' "$node" "$folder/$node.tmp" <&3)
  echo "$pid" >"$folder/$node.pid"
  share "$node"
}

add_network() {
  local i count pid
  count=$(node_count)
  {
    echo "link add hub-$1 up type bridge"
    for ((i = 1; i <= count; i++)); do
      pid=$(holder_of "n$i")
      echo "link add n$i-$1 group $i master hub-$1 up type veth peer name $1 netns $pid"
    done
  } | (enter hub ip -batch -)
  for ((i = 1; i <= count; i++)); do
    printf '%s\n' "address add $2.$i/24 dev $1" "link set $1 up" | (enter "n$i" ip -batch -)
  done
}

share() {
  local own=$folder/$1.tmp pid path name folders=() table=
  pid=$(holder_of "$1")
  shift
  (($#)) || set -- /tmp/*
  for path; do
    name=${path#/tmp/}
    [[ $path == /tmp/* && $name != *[$'/\t\n\\']* && $name != hsperfdata_* && -r $path && ! -e $own/$name ]] || continue
    if [[ -d $path ]]; then folders+=("$own/$name"); elif [[ -f $path ]]; then : >"$own/$name"; else continue; fi
    name=${name// /\\040}
    table+="/proc/$pid/fd/4/$name /tmp/$name none rbind"$'\n'
  done
  [[ -n $table ]] || return 0
  mkdir -p "$own" "${folders[@]}"
  printf %s "$table" >"$own/.mounts"
  # An entry may be gone by now.
  nsenter --target "$pid" "${join_user[@]}" --mount mount --all --no-canonicalize --fstab /tmp/.mounts 2>/dev/null || true
  rm "$own/.mounts"
}

set_links() { (enter hub ip link set group "${1#n}" "$2"); }

# All are stopped before the first is killed, so that none sees another die.
crash() {
  local holder process victims
  holder=$(holder_of "$1")
  : >"$folder/$1.off"
  set_links "$1" down
  while
    victims=()
    for process in /proc/[0-9]*; do
      if [[ $process/ns/net -ef /proc/$holder/ns/net && $process != "/proc/$holder" ]]; then victims+=("${process#/proc/}"); fi
    done
    ((${#victims[@]}))
  do
    kill -STOP "${victims[@]}" 2>/dev/null || true
    kill -KILL "${victims[@]}" 2>/dev/null || true
  done
  (enter "$1" find /dev/shm -mindepth 1 -delete)
}

act_as_ssh() {
  local address names node='' port=22 wanted=22
  while [[ $1 == -* ]]; do shift; done
  while read -r address names; do
    if [[ $address == 10.* && " $address $names " == *" ${1#*@} "* ]]; then node=n${address##*.}; fi
  done <"$folder/hosts"
  if [[ ${2:-} == -p ]]; then port=$3 && set -- "$1" "${@:4}"; fi
  if [[ -e $folder/$node.port ]]; then wanted=$(<"$folder/$node.port"); fi
  if [[ -z $node || -e $folder/$node.off || $port != "$wanted" ]]; then
    echo "ssh: connect to host $1 port $port: no answer" >&2
    exit 255
  fi
  # Like sshd, it passes no variable on, but for the one by which the harness finds a test's processes.
  enter "$node" env -i "HOME=${HOME:-/}" PATH=/usr/local/bin:/usr/bin:/bin "OFFLOAD_TEST_ID=${OFFLOAD_TEST_ID:-}" bash -c "${*:2}"
}

case $(basename "$0") in
  hold)
    [[ ${2:-} == inside ]] || exec unshare "${as_root[@]}" --net --uts --mount "$0" "$1" inside
    exec 3<&0
    echo $$ >"$folder/hub.pid"
    echo "127.0.0.1 localhost" >"$folder/hosts"
    exec 5<"$folder/hosts" # for holder_of
    mount --bind "$folder/hosts" /etc/hosts
    for ((number = 1; number <= $1; number++)); do add_node "$number"; done
    add_network eth0 10.77.0
    echo ready
    exec cat >/dev/null
    ;;
  enter) enter "$@" ;;
  agent) act_as_ssh "$@" ;;
  link)
    set_links "$1" "$2"
    rm -f "$folder/$1.off"
    ;;
  share) share "$@" ;;
  crash) crash "$1" ;;
  network) add_network "$1" "$2" ;;
esac
