# shellcheck shell=sh
# Waits until a sandbox has stopped or is gone, and then stops the containers beside it.
# Arguments: the engine's client, the sandbox's name, and the label of those containers.
"$1" wait "$2"
for container in $("$1" ps --quiet --filter "label=$3"); do "$1" kill "$container"; done
