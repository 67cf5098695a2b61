# shellcheck shell=bash disable=SC2154 # provide sets the variables
# Makes entries of the cache: once, one at a time, and with progress on standard error.

say() { echo "offload: $*" >&2; }
fail() { say "$@"; exit 1; }

require() {
  local tool=$1 package=$2
  command -v "$tool" >/dev/null ||
    fail "setting up Open MPI needs $tool. On Debian, install it with: sudo apt-get install $package"
}

# The cache holds code. Root does not count as another user, nor does a group that is named after the user.
refuse_if_others_can_write() { # ENTRY...
  [[ -d $cache ]] || return 0
  local by_group=(-perm -020) open entry entries=()
  for entry; do [[ $entry != "$cache"/* || ! -d $entry ]] || entries+=("$entry"); done
  [[ $(id -gn 2>/dev/null) != "$(id -un 2>/dev/null)" ]] || by_group+=(! -gid "$(id -g)")
  local by_others=(! -type l '(' -perm -002 -o "${by_group[@]}" -o ! -uid "$EUID" ! -uid 0 ')' -print -quit)
  open=$(find "$cache" -maxdepth 0 "${by_others[@]}")
  [[ -n $open || ${#entries[@]} == 0 ]] ||
    open=$(find -H "${entries[@]}" '(' -name include -o -name doc -o -name man ')' -prune -o "${by_others[@]}")
  [[ -z $open ]] || fail "other users can write to $open, and Offload runs code from that cache." \
    "Delete $cache, or set OFFLOAD_CACHE to a folder of your own."
}

is_made() { [[ -e $1/complete ]]; }

flaw_of_cache() {
  if [[ $cache == *[[:space:]:]* ]]; then
    echo "whose path has a space or a colon"
  elif ! mkdir -p "$cache" 2>/dev/null || [[ ! -w $cache ]]; then
    echo "which cannot be written"
  fi
}

# Runs the command to fill the entry, unless that is done. The command has $entry and $log, and an empty working folder.
make_once() { # ENTRY COMMAND...
  local entry=$1 log=$1.log flaw
  ! is_made "$entry" || return 0
  flaw=$(flaw_of_cache)
  [[ -z $flaw ]] || fail "Open MPI cannot be set up in '$cache', $flaw. Set OFFLOAD_CACHE to another folder."
  (
    # The compilers inherit the lock, so that those of a killed build still keep the next one out.
    exec {lock}>"$entry.lock"
    flock -n "$lock" || { say "waiting for another build of Open MPI to finish"; flock "$lock"; }
    ! is_made "$entry" || exit 0
    rm -rf "$entry" "$entry.build" "$log"
    mkdir "$entry.build"
    cd "$entry.build" || exit
    "${@:2}"
    cd /
    rm -rf "$entry.build"
    # Written last, so that an interrupted build is never taken for a whole one.
    touch "$entry/complete"
  ) </dev/null
}

# Runs a command with its output in the log, and shows a dot for every 100 lines of it.
step() { # NAME COMMAND...
  local name=$1 start=$SECONDS statuses lines=0
  shift
  printf 'offload:   %s ' "$name" >&2
  # Not as a condition, in which bash would pass over the errors inside a function.
  set +e
  (set -e; "$@") 2>&1 | tee -a "$log" | while read -r; do ((++lines % 100)) || printf . >&2; done
  statuses=("${PIPESTATUS[@]}")
  set -e
  if ((statuses[0] != 0)); then
    echo >&2
    tail -n 15 "$log" >&2
    fail "$name failed. ${hint:-}The whole output is in $log"
  fi
  echo " $((SECONDS - start)) s" >&2
}
