# shellcheck shell=sh
# Prints where the turns and background tasks of Kimi Code's session $1 began and ended. The size of all its journals follows,
# which grows while the agent or a subagent works.
cd "${KIMI_CODE_HOME:-$HOME/.kimi-code}"/sessions/*/"$1"/agents || exit
grep -E '"type":"(agent\.turn\.started|turn\.ended|task\.started|task\.terminated)"' main/wire.jsonl
wc -c ./*/wire.jsonl
