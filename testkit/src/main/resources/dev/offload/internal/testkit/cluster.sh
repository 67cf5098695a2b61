#!/usr/bin/env bash
# A cluster on one machine: a network namespace for each node, joined by a bridge in a further one. The namespaces have
# no names, so nothing outside them changes, and they end with the processes that hold them.
# This file's name says what it does, because Open MPI and Offload each want a command of their own:
#   hold COUNT        makes nodes n1 to nCOUNT, prints "ready", and holds them until standard input ends
#   enter NODE CMD    runs a command on a node
#   agent NODE WORDS  does as ssh would
#   link NODE down|up cuts a node's link, or restores it
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
folder=$(dirname "$0")

as_root=()
join_user=()
if ((EUID != 0)); then
  as_root=(--user --map-root-user)
  join_user=(--user --preserve-credentials)
fi

enter() {
  local pid
  pid=$(<"$folder/$1.pid")
  exec nsenter --target "$pid" "${join_user[@]}" --net --uts --mount "--wd=$PWD" "${@:2}"
}

add_node() {
  local node=n$1 pid
  echo "10.77.0.$1 $node" >>"$folder/hosts"
  # It says when it is in its namespaces, and then waits for the end of our standard input.
  # shellcheck disable=SC2016 # the inner shell expands these
  read -r pid < <(unshare --net --uts sh -c 'hostname "$0"; echo $$; exec cat >/dev/null' "$node" <&3)
  echo "$pid" >"$folder/$node.pid"
  ip link add "$node" type veth peer name eth0 netns "$pid"
  ip link set "$node" master hub up
  nsenter --target "$pid" --net sh -ec "ip link set lo up; ip address add 10.77.0.$1/24 dev eth0; ip link set eth0 up"
}

case $(basename "$0") in
  hold)
    [[ ${2:-} == inside ]] || exec unshare "${as_root[@]}" --net --uts --mount "$0" "$1" inside
    exec 3<&0
    echo $$ >"$folder/hub.pid"
    echo "127.0.0.1 localhost" >"$folder/hosts"
    mount --bind "$folder/hosts" /etc/hosts
    ip link add hub type bridge
    ip link set hub up
    for ((i = 1; i <= $1; i++)); do add_node "$i"; done
    echo ready
    exec cat >/dev/null
    ;;
  enter) enter "$@" ;;
  agent)
    while [[ $1 == -* ]]; do shift; done
    # Like sshd, it passes no variable on, but for the one by which the harness finds a test's processes.
    enter "$1" env -i "HOME=${HOME:-/}" PATH=/usr/local/bin:/usr/bin:/bin "OFFLOAD_TEST_ID=${OFFLOAD_TEST_ID:-}" bash -c "${*:2}"
    ;;
  link) enter hub ip link set "$1" "$2" ;;
esac
