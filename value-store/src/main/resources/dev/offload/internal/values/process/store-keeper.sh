#!/usr/bin/env bash
# Starts a node's store in the background, unless there is one, and removes its folder however it ends.
# Exits 0 if it has started one, and 75 if another keeper has the folder. StoreProcesses.java knows the names used here.

# Those who kill a rank's descendants pass over this name. In a Slurm job every process gets these signals.
printf offload-store >/proc/self/comm
trap '' HUP INT TERM USR1 USR2

folder=$1 log=$2
shift 2
exec </dev/null >>"$log" 2>&1
cd / || exit

if ! complaint=$(umask 077 && mkdir -p "$folder" 2>&1) || [[ -L $folder || (-e $folder && ! -O $folder) ]]; then
  echo "${complaint:-$folder belongs to another user}"
  exit 1
fi

# A keeper that is just leaving may remove the folder and the lock under this one.
{ exec 9>>"$folder/lock"; } 2>/dev/null || exit 75
flock -n -E 75 9 || exit
[[ /dev/fd/9 -ef $folder/lock ]] || exit 75

clear_folder() { rm -f "$folder"/{socket,memory,pid}; }

(
  clear_folder
  "$@" &
  # A link needs no page, which a full /dev/shm would refuse.
  ln -s $! "$folder/pid"
  wait $!
  clear_folder
  rm -f "$folder/lock"
  rmdir "$folder" 2>/dev/null
) &
