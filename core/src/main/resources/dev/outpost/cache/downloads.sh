# shellcheck shell=sh disable=SC3013 # Every shell has "test -nt".
# Tells a build tool's downloads from the rest of its directory: what it built or unpacked, and what it failed to find.

holds_downloads() {
  case $1 in
  ./.m2/repository | ./.gradle/caches | ./.gradle/wrapper | ./.npm/_cacache | ./.cache/pip) ;;
  ./.cargo/registry | ./.cargo/git | ./go/pkg/mod) ;;
  *) return 1 ;;
  esac
}

# Prints the files that later runs get from this directory.
list_downloads() {
  case $1 in
  ./.m2/repository) maven_downloads "$1" ;;
  ./.gradle/caches) gradle_downloads "$1/modules-2/files-2.1" ;;
  ./.gradle/wrapper) gradle_distributions "$1/dists" ;;
  ./.npm/_cacache) npm_downloads "$1" ;;
  ./.cache/pip) files "$1/http" && files "$1/http-v2" ;;
  ./.cargo/registry) files "$1/cache" && files "$1/index" ;;
  # Git needs a repository's empty directories too.
  ./.cargo/git) entries "$1/db" ;;
  ./go/pkg/mod) files "$1/cache/download" ;;
  # Go finds a build's result by the checksum of its sources, so another branch never gets it.
  ./.cache/go-build) files "$1" ;;
  esac
}

# Prints what find's further tests select in the directory $1. A list for tar cannot hold a line break or a backslash.
entries() {
  [ -d "$1" ] || return 0
  top=$1
  shift
  find "$top" -name '*[[:cntrl:]\\]*' -prune -o "$@" -print
}

files() {
  top=$1
  shift
  entries "$top" -type f "$@"
}

# Reads lines of "SHA1  FILE", and prints the files for which the result is $1: OK or FAILED.
by_sha1() {
  LC_ALL=C sha1sum -c 2>/dev/null | sed -n "s/: $1\$//p"
}

# Beside its artifacts Maven keeps _remote.repositories, with a line "FILE>REPOSITORY=" for each. The repository is empty
# for one that "mvn install" put there. Its "not found" markers, *.lastUpdated and resolver-status.properties, have no line.
maven_downloads() {
  changed=$(files "$1" -name '*.sha1' | while IFS= read -r file; do
    read -r sum _ <"$file" || :
    echo "${sum%%[!0-9a-fA-F]*}  ${file%.sha1}"
  done | by_sha1 FAILED)
  files "$1" -name _remote.repositories | while IFS= read -r origins; do
    maven_version "${origins%/*}"
  done
  files "$1" -name 'maven-metadata-*.xml' ! -name maven-metadata-local.xml
}

# Prints one version of an artifact, unless a file of it was installed, or changed after Maven had noted its download.
# shellcheck disable=SC2094 # Nothing writes the file.
maven_version() {
  tracking=$1/_remote.repositories
  while IFS= read -r line; do
    file=$1/${line%%>*}
    case $line in
    *'>=' | */*'>'* | *\\*'>'*) return 0 ;;
    *'>'*) [ -f "$file" ] || continue ;;
    *) continue ;;
    esac
    if [ -L "$file" ] || [ "$file" -nt "$tracking" ]; then return 0; fi
    case $changed in *"$file"*) return 0 ;; esac
    for present in "$file" "$file.sha1"; do
      if [ -f "$present" ]; then set -- "$@" "$present"; fi
    done
  done <"$tracking"
  shift
  printf '%s\n' "$tracking" "$@"
}

# Gradle keeps each download in a directory that is named after its SHA-1, without leading zeros. Its metadata is left out
# because it also records what was not found.
gradle_downloads() {
  files "$1" | while IFS= read -r file; do
    sum=${file%/*}
    sum=${sum##*/}
    while [ "${#sum}" -lt 40 ]; do sum=0$sum; done
    echo "$sum  $file"
  done | by_sha1 OK
}

# The wrapper writes a file *.ok when it has unpacked a distribution, so whatever is newer was put there afterwards.
gradle_distributions() {
  for marker in "$1"/*/*/*.ok; do
    if [ -f "$marker" ] && [ -z "$(files "${marker%/*}" -newer "$marker" ! -name '*.lck')" ]; then
      files "${marker%/*}"
    fi
  done
}

# The index has other keys for what npm packed itself. Content is named after its checksum, which npm checks as it reads.
npm_downloads() {
  files "$1/content-v2"
  [ ! -d "$1/index-v5" ] || grep -rl '"key":"make-fetch-happen:request-cache:' "$1/index-v5" || :
}
