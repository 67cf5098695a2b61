# shellcheck shell=bash disable=SC2154 # provide and make_once set the variables
# Compiles the Java bindings, and the two libraries that Offload preloads.

c_sources=$here/src/main/c
# The same bindings then serve any Open MPI 5, whose libraries they find through the link "mpi" beside them.
# shellcheck disable=SC2016 # the loader expands it
bindings_flags=(-shared -fPIC -O2 -s '-Wl,-z,initfirst,--disable-new-dtags,-rpath,$ORIGIN/mpi')

print_natives_recipe() {
  echo "$version $HOSTTYPE"
  cat "$c_sources"/* "$here"/steps/{natives,prefix}.sh
}

compile_bindings() { # INCLUDE_FOLDER
  local header
  # One mpi.jar serves every JDK from 17 on.
  "$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --release 17 -nowarn -h headers -d classes ompi/mpi/java/java/*.java
  "$jdk/bin/jar" --create --file "$entry/lib/mpi.jar" -C classes mpi
  # internals.h has what the bindings use of these.
  sed -En 's/^#include "((ompi|opal)[^"]*)".*/headers\/\1/p' ompi/mpi/java/c/*.[ch] | while read -r header; do
    mkdir -p "${header%/*}"
    : >"$header"
  done
  printf '%s\0' ompi/mpi/java/c/*.c |
    xargs -0 -n 4 -P "$(nproc)" gcc -c -fPIC -O2 -DNDEBUG -w -include "$c_sources/internals.h" -Iheaders "-I$1" "${jni_flags[@]}"
  link_bindings ./*.o
}

link_bindings() { # OBJECT...
  gcc "${bindings_flags[@]}" "${jni_flags[@]}" -o "$entry/lib/libmpi_java.so" "$c_sources/jvm.c" -Wl,--no-as-needed "$@" \
    "$entry/lib/mpi/libmpi.so.40" "$entry/lib/mpi/libopen-pal.so.80"
}

compile_preloaded() {
  local name
  for name in loopback children; do gcc -shared -fPIC -O2 -s -pthread -o "$entry/lib/$name.so" "$c_sources/$name.c" -ldl; done
}

# Fills $entry/lib, in which "mpi" already leads to the library's own folder.
compile_natives() { # INCLUDE_FOLDER
  local jdk jni_flags own=$entry/lib/mpi
  require gcc gcc
  require "${JAVA_HOME:+$JAVA_HOME/bin/}javac" default-jdk-headless
  jdk=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}
  jni_flags=("-I$jdk/include" "-I$jdk/include/linux")
  if [[ -e $own/mpi.jar && -e $own/libmpi_java.so.40 ]]; then
    # Bindings that the library came with spare the download.
    cp "$own/mpi.jar" "$entry/lib"
    step "linking its Java bindings" link_bindings "$own/libmpi_java.so.40"
  else
    [[ -e $1/mpi.h ]] || fail "the Java bindings need mpi.h, and $1 has none. Install Open MPI's development files."
    unpack_source ompi/mpi/java
    step "compiling the Java bindings" compile_bindings "$1"
  fi
  step "compiling Offload's own libraries" compile_preloaded
}
