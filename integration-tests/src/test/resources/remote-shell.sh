#!/usr/bin/env bash
# Stands in for pbs_tmrsh or blaunch, whichever is its name, on the test kit's cluster. It is as strict as they are: it
# knows only the job's nodes, and ends what a command leaves behind. It notes each node in the file "reached".
set -euo pipefail
here=$(dirname "$0")
node=$1
shift

if [[ $0 == *pbs_tmrsh ]]; then
  # It runs no shell, and passes on none of its variables.
  grep -qxF -- "$node" "$PBS_NODEFILE" || { echo "pbs_tmrsh: $node is not a node in the job" >&2; exit 255; }
  command=(env -i "HOME=$HOME" PATH=/usr/bin:/bin "OFFLOAD_TEST_ID=$OFFLOAD_TEST_ID" "$@")
else
  [[ " $LSB_MCPU_HOSTS " == *" $node "* ]] || { echo "blaunch: $node is not a node in the job" >&2; exit 1; }
  command=(/bin/sh -c "$*")
fi
[[ $* != *--daemonize* ]] || { echo "the command would be ended as it detaches itself" >&2; exit 1; }
[[ ! -e $here/cluster/${node%%.*}.off ]] || exit 255
echo "$node" >>"$here/reached"
exec "$here/cluster/enter" "${node%%.*}" "${command[@]}"
