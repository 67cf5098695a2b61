#!/usr/bin/env bash
# The process that MPI spawns for a rank. It starts the JVM and outlives it, to do what a JVM cannot do for itself:
# kill it even while it is stopped, kill its children, and tell the host how it ended.
# It always exits 0, or mpiexec would report a run that has recovered as failed.

live=$1 log=$2 address=$3 port=$4 number=$5 incarnation=$6 extra_flag=$7
shift 7
main=dev.offload.internal.runtime.process.RankMain
most_starts=3

# The JVM's output goes to the terminal and the log. The shell's own remarks, such as "Killed", go nowhere.
exec 5> >(tee -a "$log")
out_copier=$!
exec 6> >(exec 5>&-; tee -a "$log" >&2)
err_copier=$!
exec 2>/dev/null

wait_while() {
  for _ in {1..100}; do
    "$@" || return
    sleep 0.005
  done
}

# Unlike kill -0, this passes over processes that have ended, and that init has not collected yet.
# shellcheck disable=SC2317 # wait_while calls it
group_runs() { grep -qsE "\) [^Z] [0-9]+ $1 " /proc/[0-9]*/stat; }

# Carries out the host's orders. The end of the line means that the host is dead, or done with this rank.
obey() {
  local order
  while read -r order; do
    case $order in
      KILL) echo killing >&4 && kill -KILL -- "-$jvm" ;;
      STOP | CONT) kill "-$order" -- "-$jvm" ;;
      KILL_NODE) kill -KILL -- "$PPID" "-$jvm" ;;
      DISMISS) break ;;
    esac
  done
  : >"$scratch/dismissed"
  kill -KILL -- "-$jvm"
}

# Runs a JVM in a process group of its own, and returns its status once the whole group is gone.
run() {
  local status
  set -m
  "$@" </dev/null >&5 2>&6 4>&- 5>&- 6>&- &
  jvm=$!
  set +m
  obey <&4 5>&- 6>&- &
  listener=$!
  wait "$jvm"
  status=$?
  end_jvm
  return "$status"
}

end_jvm() {
  [[ -n $jvm ]] || return
  kill -KILL "$listener"
  kill -KILL -- "-$jvm" && wait_while group_runs "$jvm"
  jvm=
}

mpi_waits() { [[ -d $scratch && ! -e $scratch/in-mpi && ! -e $scratch/dismissed ]]; }

# shellcheck disable=SC2317 # the trap calls it
finish() {
  end_jvm
  rm -rf "$scratch"
  exec 5>&- 6>&-
  for copier in "$out_copier" "$err_copier"; do
    # It ends when it has copied all, unless a process that left the group still holds its pipe.
    wait_while kill -0 "$copier" && kill "$copier"
  done
  exit 0
}

jvm=
scratch=$(mktemp -d --tmpdir offload-rank-XXXXXXXX 2>&6)
trap finish EXIT
trap exit HUP INT TERM PIPE
mapfile -d '' -t java <"$live/java"
mapfile -d '' -t user_flags <"$live/user-flags"
mapfile -d '' -t variables <"$live/variables"
unset JDK_JAVA_OPTIONS JAVA_TOOL_OPTIONS
rank=("$live" "$scratch" "$address" "$port" "$number" "$incarnation" "$@")

{ exec 4<>"/dev/tcp/$address/$port"; } 2>&6 || exit
printf '%sK%010d%010d' "$(<"$live/token")" "$number" "$incarnation" >&4

start_rank() {
  export "${variables[@]}"
  exec "${java[@]}" "${user_flags[@]}" "$extra_flag" "$main" "${rank[@]}"
}

# MPI_Comm_spawn waits for ever for a child that dies before MPI_Init. So a JVM that is killed that early starts again,
# and one that cannot start is followed by a stand-in, without the user's flags, which only lets the spawn return.
for ((start = 1; start <= most_starts; start++)); do
  run start_rank
  status=$?
  if ! mpi_waits || ((status <= 128)); then break; fi
done
if mpi_waits; then run "${java[@]}" "$main" --stand-in; fi
echo "$status" >&4
