# shellcheck shell=bash
# The shells whose completions are tested.
packages+=(bash zsh)
variables+=(OUTPOST_TEST_SHELLS=1)

shells_up() { :; }

shells_down() { :; }
