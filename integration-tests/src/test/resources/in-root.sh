#!/usr/bin/env bash
# Runs a command in another Debian's root, and so with that release's Slurm: in-root.sh ROOT COMMAND...
# It still sees this machine's JDK, the home folder, /tmp and the working folder. The mounts end with the command.
set -euo pipefail
[[ $1 == --unshared ]] || exec unshare --mount "$0" --unshared "$@"
root=$(realpath "$2")
shift 2
here=$PWD
JAVA_HOME=${JAVA_HOME:-$(dirname "$(dirname "$(realpath "$(command -v java)")")")}
export JAVA_HOME PATH=$JAVA_HOME/bin:$PATH

touch "$root/etc/hosts"
mount --bind "$root" "$root"
for folder in /dev /proc /sys "$JAVA_HOME" /etc/java-* "$HOME" /tmp "$here"; do
  mkdir -p "$root$folder"
  mount --rbind "$folder" "$root$folder"
done
# Not chroot, which a process leaves when it enters a node's namespaces.
cd "$root"
pivot_root . mnt
cd "$here"
exec "$@"
