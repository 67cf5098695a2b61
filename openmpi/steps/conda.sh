# shellcheck shell=bash disable=SC2154 # provide and make_once set the variables
# Installs conda-forge's Open MPI.

conda_version=5.0.11
# With ICU, the library would need a newer libstdc++ than the one that the JVM has loaded on many machines.
without_icu='icu<0.0a0'

print_conda_recipe() {
  echo "$conda_version $without_icu $HOSTTYPE"
  cat "$here/etc/openmpi-mca-params.conf"
}

# A shell that has been set up for one of these has a function by its name, and the program's path in a variable.
find_conda() { { type -P micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" || true; } | sed -n 1p | grep .; }

create_environment() {
  export MAMBA_PINNED_PACKAGES=$without_icu CONDA_PINNED_PACKAGES=$without_icu
  # Copies, because a link to the user's packages would share with them what is changed below. An empty build of
  # the same version stands for a library from outside conda, and its name does not begin with h.
  "$1" create --yes --quiet --copy --prefix "$entry" --override-channels --channel conda-forge "openmpi=$conda_version=h*"
  cat "$here/etc/openmpi-mca-params.conf" >>"$entry/etc/openmpi-mca-params.conf"
  # The wrappers name conda's own compilers, which are not installed.
  sed -Ei --follow-symlinks '/^compiler=/ { s/=.*-conda-linux-gnu-/=/ }' "$entry"/share/openmpi/mpi*-wrapper-data.txt
  # Some packages come open to the group.
  chmod -R go-w "$entry"
  "$entry/bin/mpiexec" --version
}

install_from_conda() { # PROGRAM
  say "installing conda-forge's Open MPI $conda_version into $entry. This takes about 10 s, once."
  step "running ${1##*/}" create_environment "$1"
}
