# shellcheck shell=bash disable=SC2154 # provide and make_once set the variables
# Fetches Open MPI's source, and builds from it the patched launcher and, on top of that, the library.

version=5.0.7
debian_archive=openmpi_$version.orig.tar.xz
debian_sha256=97f10c04e9b9a1771db3fd005009e4c07afa3ce739f940e41eb0fc7397cb9473
upstream_archive=openmpi-$version.tar.bz2
upstream_sha256=119f2009936a403334d0df3c0d74d5595a32d99497f9b1d41e90019fee2fc2dd

shared_flags=(--disable-{static,dependency-tracking,option-checking,sphinx})
# What is left out is not used, or would tie the build to libraries of the machine that made it.
libevent_flags=(--disable-openssl --disable-samples --disable-libevent-regress --disable-debug-mode)
hwloc_flags=(--disable-{cairo,libxml2,libudev,pci,opencl,cuda,nvml,rsmi,levelzero,gl})
pmix_flags=(--without-tests-examples --disable-pmix-binaries --disable-devel-check --without-munge)
prrte_flags=(
  --enable-prte-ft --enable-prte-prefix-by-default --disable-devel-check --enable-mca-no-build=prtereachable-netlink
  "--with-proxy-version-string=$version" "--with-proxy-package-name=Open MPI"
)
unused_components=op-avx,coll-adapt,coll-han,coll-sm,coll-sync,coll-monitoring,osc-monitoring,pml-monitoring
unused_components+=,common-monitoring,pml-v,vprotocol,topo-treematch,hook-comm_method,btl-usnic,btl-smcuda,reachable-netlink
library_flags=(
  --disable-mpi-fortran --disable-oshmem --disable-io-romio --disable-io-ompio
  --without-ucx --without-ofi --without-psm2 --without-cuda "--enable-mca-no-build=$unused_components"
)
read -ra extra_flags <<<"${OFFLOAD_OPENMPI_CONFIGURE:-}"

print_build_recipe() {
  echo "$version $HOSTTYPE" "${shared_flags[@]}" "${libevent_flags[@]}" "${hwloc_flags[@]}" "${pmix_flags[@]}" \
    "${prrte_flags[@]}" "${library_flags[@]}" "${extra_flags[@]}"
  cat "$here"/patches/*.patch
}

# Asks the mirror that this machine already uses, with private state, so that it needs no root and changes nothing.
download_from_debian() {
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror
  local private=(-o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache")
  mkdir -p parts lists/partial cache
  # shellcheck disable=SC2016 # apt expands it
  for mirror in $(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sort -u); do
    echo "deb-src [signed-by=$keyring] $mirror trixie main" >sources.list
    apt-get "${private[@]}" update && apt-get "${private[@]}" source --download-only "openmpi=$version-1" && return
  done
  return 1
}

download() {
  mkdir "$entry"
  if download_from_debian; then
    mv "$debian_archive" "$entry/archive"
  else
    curl -fL --connect-timeout 20 -o "$entry/archive" \
      "https://download.open-mpi.org/release/open-mpi/v${version%.*}/$upstream_archive"
  fi
  # Now, so that a bad download is not kept.
  compression_of "$entry/archive"
}

compression_of() {
  local sum
  [[ -f $1 ]] || fail "there is no Open MPI source archive at $1"
  sum=$(sha256sum <"$1")
  case ${sum%% *} in
    "$debian_sha256") echo xz ;;
    "$upstream_sha256") echo bzip2 ;;
    *) fail "$1 is not Open MPI $version: its SHA-256 is ${sum%% *}. Use $upstream_archive or $debian_archive." ;;
  esac
}

# Unpacks a folder of the source, or all of it, in the working folder.
unpack_source() { # FOLDER
  local archive=${named_source:-$cache/source-$version/archive} expand
  [[ -n $named_source ]] || hint="Fetch $upstream_archive yourself, and name it in OFFLOAD_OPENMPI_SOURCE. " \
    make_once "$cache/source-$version" step "downloading the source" download
  expand=$(compression_of "$archive")
  if [[ $expand == xz ]] && ! command -v xz >/dev/null && [[ -x /usr/lib/apt/apt-helper ]]; then
    # apt can unpack xz on a machine that lacks the xz program. It goes by the name.
    ln -s "$archive" source.xz
    /usr/lib/apt/apt-helper cat-file source.xz
  else
    require "$expand" "${expand/xz/xz-utils}"
    "$expand" -dc <"$archive"
  fi | tar x --no-same-owner --strip-components=1 "openmpi-$version/$1"
}

require_compilers() {
  require gcc gcc
  require g++ g++
  require make make
  require perl perl
}

unpack_patched_source() {
  local patch
  unpack_source ''
  for patch in "$here"/patches/*.patch; do perl "$here/apply-patch.pl" "$patch"; done
}

# Installs one part in $long, with only the named folders of its source compiled, or else all.
install_part() { # FOLDER 'SUBFOLDER...' FLAG...
  local folder
  cd "$1" || exit
  # With the older kind of search path, our patched libraries come before those in a module's LD_LIBRARY_PATH.
  ./configure "--prefix=$long" "--libdir=$long/lib" "LDFLAGS=-Wl,--disable-new-dtags,-rpath,$long/lib" "${shared_flags[@]}" "${@:3}"
  for folder in $2; do
    make -C "$folder" "-j$(nproc)"
    make -C "$folder" install
  done
}

# Leaves in the entry what a run and mpicc need, and beside it the same as an archive that can be unpacked anywhere.
finish_build() {
  rm -rf "$long"/share/{doc,man,hwloc,applications,bash-completion,prte/rst} "$long"/{sbin,lib/pkgconfig}
  rm -f "$long"/bin/{hwloc-*,lstopo*,event_rpcgen.py} "$long"/lib/libevent{,_extra}{.so,-*}
  find "$long" -name '*.la' -delete
  find "$long"/{bin,lib} -type f -exec strip --strip-unneeded {} + 2>/dev/null || true
  pack_movable "$long" "$entry.tar.gz"
  unpack_movable "$entry.tar.gz" "$entry"
}

build_launcher() {
  local long within
  require_compilers
  say "building Offload's patched launcher, which runs on several nodes need, into $entry. This takes about 3 minutes, once."
  unpack_patched_source
  long=$(lengthen "$PWD/installed")
  within=(--with-{libevent,hwloc}"=$long" "CFLAGS=-O1 -g0")
  tar xzf 3rd-party/libevent-*.tar.gz
  tar xzf 3rd-party/hwloc-*.tar.gz
  step "[1/4] building libevent" install_part libevent-*/ . "${libevent_flags[@]}" "CFLAGS=-O2 -g0"
  step "[2/4] building hwloc" install_part hwloc-*/ 'include hwloc' "${hwloc_flags[@]}" "CFLAGS=-O1 -g0"
  step "[3/4] building PMIx" install_part 3rd-party/openpmix 'include src etc' "${pmix_flags[@]}" "${within[@]}" "${extra_flags[@]}"
  step "[4/4] building PRRTE" install_part 3rd-party/prrte 'include src' "${prrte_flags[@]}" "--with-pmix=$long" "${within[@]}" \
    "CPPFLAGS=-I$long/include/pmix" "${extra_flags[@]}"
  cp "$here/etc/pmix-mca-params.conf" "$long/etc"
  mkdir "$long/share/licenses"
  cp --parents LICENSE libevent-*/LICENSE hwloc-*/COPYING 3rd-party/{openpmix,prrte}/LICENSE "$long/share/licenses"
  finish_build
}

build_library() {
  local long
  require_compilers
  say "building Open MPI $version into $entry. This takes about $(if is_made "$launcher"; then echo 4; else echo 7; fi) minutes, once."
  make_once "$launcher" build_launcher
  unpack_patched_source
  long=$(lengthen "$PWD/installed")
  unpack_movable "$launcher.tar.gz" "$long"
  step "building the library" install_part . 'contrib opal ompi' "${library_flags[@]}" --with-{libevent,hwloc,pmix,prrte}"=$long" \
    "CPPFLAGS=-I$long/include/pmix" "CFLAGS=-O2 -g0" "${extra_flags[@]}"
  # Only this build needed them.
  rm -rf "$long"/include/{ev*,hwloc*,pmix*,prte*}
  finish_build
}
