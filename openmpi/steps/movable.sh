# shellcheck shell=bash
# Open MPI has its folder compiled in, and ssh drops the variables that would name another. So it is built in a folder with
# a long name, which is later overwritten, inside its files, with that of the folder where it is unpacked.

printf -v placeholder '/offload%232s' ''
placeholder=${placeholder// /_}

# Prints a path that is as long as the placeholder.
lengthen() { # PATH
  require_short "$1"
  echo "$1${placeholder:${#1}}"
}

require_short() {
  ((${#1} <= ${#placeholder})) || fail "the path $1 is too long for Open MPI. Set OFFLOAD_CACHE to a shorter one."
}

# shellcheck disable=SC2001 # bash has & in a replacement only from 5.2 on
# In a binary file, NULs after each changed string keep all else in its place.
replace_path() { # FOLDER OLD NEW
  local old new padding file
  old=$(sed 's/[][\\.*^$]/\\&/g' <<<"$2") new=$(sed 's/[\\&]/\\&/g' <<<"$3")
  printf -v padding "%$((${#2} - ${#3}))s" ''
  grep -rlFZ -- "$2" "$1" | while IFS= read -r -d '' file; do
    if grep -qI '' "$file"; then
      sed -i "s:$old:$new:g" "$file"
    else
      sed -zi -e :again -e "s:$old\\(.*\\):$new\\1${padding// /\\x00}:" -e 't again' "$file"
    fi
  done
}

pack_movable() { # LONG_FOLDER ARCHIVE
  LC_ALL=C replace_path "$1" "$1" "$placeholder"
  tar -C "$1" --sort=name --owner=0 --group=0 --numeric-owner --mode=go-w,a+rX -czf "$2" .
}

unpack_movable() { # ARCHIVE FOLDER
  require_short "$2"
  mkdir -p "$2"
  tar -C "$2" --no-same-owner -xzf "$1"
  LC_ALL=C replace_path "$2" "$placeholder" "$2"
}
