# shellcheck shell=bash disable=SC2154 # provide and make_once set the variables
# Makes the folder that provide prints. It looks like an Open MPI with Java bindings, and is mostly links. So a site's
# installation stays as it is, and none of conda's other programs and libraries gets on a search path.

# A library that is installed anew gets a new folder.
prefix_for() { # LIBRARY
  local sum
  sum=$({ echo "$1 $build_recipe"; stat -Lc %Y "$1/bin/mpiexec" 2>/dev/null || true; } | sha256sum)
  echo "$cache/openmpi-${sum:0:12}-$natives_recipe"
}

refuse_library() {
  [[ -n ${OFFLOAD_OPENMPI:-} ]] || fail "$library $1. Delete it, to have it set up again."
  fail "OFFLOAD_OPENMPI names $library, which $1. Name the folder of an Open MPI 5, or unset the variable to have Offload set one up."
}

check_release() {
  local answer
  answer=$("$library/bin/mpiexec" --version 2>&1) || (($? < 126)) || refuse_library "does not run here: ${answer%%$'\n'*}"
  [[ $answer =~ \(Open(\ MPI|RTE)\)\ (([0-9]+)[^[:space:]]*) ]] || refuse_library "is not Open MPI. Its mpiexec says: ${answer%%$'\n'*}"
  release=${BASH_REMATCH[2]}
  ((BASH_REMATCH[3] >= 5)) || refuse_library "is Open MPI $release. Before release 5, Open MPI hangs when a process dies in a transfer"
  [[ $release == 5.0.* ]] || refuse_library "is Open MPI $release. The Java bindings and Offload's launcher fit only 5.0"
}

info_of() { sed -n "s/^$1://p" <<<"$info" | head -n 1; }

# They may need a newer C library than this machine has.
has_packed_natives() {
  [[ -d $here/packed/$natives_recipe && $(LC_ALL=C ldd "$here/packed/$natives_recipe"/*.so 2>&1) != *"' not found"* ]]
}

make_prefix() {
  local release info tool
  check_release
  # UCX would take 0.4 s to load.
  info=$(UCX_MEM_EVENTS=no "$library/bin/ompi_info" --parsable --path libdir --path incdir --path sysconfdir --config 2>&1) ||
    refuse_library "does not run here: ${info%%$'\n'*}"
  [[ $(info_of options:ft_mpi_support) != no ]] || refuse_library "was configured without fault tolerance (--with-ft)"

  mkdir -p "$entry"/{bin,lib,share}
  ln -s "$library" "$entry/library"
  ln -s "$(info_of path:libdir)" "$entry/lib/mpi"
  ln -s "$(info_of path:sysconfdir)" "$entry/etc"
  for tool in "$library"/bin/{mpi{exec,run,cc,CC,c++,cxx,fort,f77,f90},ompi_info,prterun}; do
    [[ ! -e $tool ]] || ln -s "$tool" "$entry/bin"
  done
  if has_packed_natives; then
    cp "$here/packed/$natives_recipe"/* "$entry/lib"
  else
    say "adding Java to Open MPI $release in $entry. This takes about 15 s, once."
    compile_natives "$(info_of path:incdir)"
  fi
  # What this release has built from source has the patches.
  if [[ $library =~ /(built|unpacked)-$build_recipe$ ]]; then link_launcher "$entry" "$library"; fi
}

# mpiexec's --prefix has the daemons on other nodes look for all their files in the prefix. bin/prted comes last.
link_launcher() { # PREFIX LAUNCHER
  local script=$1/bin/patched-prterun
  # A module may set these two for its own launcher. The site's parameters hold for ours too.
  printf '#!/usr/bin/env bash\nunset PRTE_PREFIX PMIX_PREFIX\nPRTE_SYSCONFDIR=%q exec %q "$@"\n' "$1/etc" "$2/bin/prterun" >"$script.$$"
  chmod +x "$script.$$"
  mv "$script.$$" "$script"
  ln -sfn "$2/share/prte" "$1/share/prte"
  ln -sfn "$2/bin/prted" "$1/bin/prted"
}
