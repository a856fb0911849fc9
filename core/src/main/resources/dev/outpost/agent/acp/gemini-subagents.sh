# shellcheck shell=sh
# Prints when Gemini CLI's session $1 made its tool call $2. A line of JSON follows for each model call of the session's
# subagents, with its time and tokens. A journal repeats a message whenever it changes.
cd "${GEMINI_CLI_HOME:-$HOME}/.gemini/tmp" || exit 0
grep -hF "\"id\":\"$2\"" ./*/chats/session-*-"$(printf %.8s "$1")".jsonl | head -n 1 | cut -d '"' -f 8
sed -n 's/^{\("id":"[^"]*","timestamp":"[^"]*"\).*,\("tokens":{[^}]*}\),"model":.*/{\1,\2}/p' ./*/chats/"$1"/*.jsonl | sort -u
