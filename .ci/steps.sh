# shellcheck shell=bash
# What .ci/run and .ci/full share.

maven=(mvn --batch-mode --no-transfer-progress)

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

fail() {
  echo "$1" >&2
  exit 1
}

# The tests have no network. Surefire's provider and the formatter are fetched only when they first run,
# so this is a whole build, with a tag that no test has.
build() {
  "${maven[@]}" --quiet clean verify -Dgroups=no-test-has-this-tag
}

reports() { find . -path '*/target/*-reports/TEST-*.xml' "$@"; }

# run_tests plain|exec|root ARGUMENT...: runs Maven in that way of the lab, and fails unless tests ran and none was skipped.
# Surefire's XML has one "skipped" element on a line of its own for each test that was disabled or aborted.
run_tests() {
  local files
  reports -delete
  .ci/lab "$1" "${maven[@]}" --offline "${@:2}" || return
  mapfile -d '' files < <(reports -print0)
  ((${#files[@]})) || fail "Surefire wrote no reports, so no test ran."
  if grep --with-filename --before-context=1 '^ *<skipped' "${files[@]}"; then
    fail "The tests above were skipped. In CI every test must run."
  fi
}
