# shellcheck shell=sh
# Prints a line of JSON with the tokens of each model call that subagents made. $1 is Gemini CLI's session, and the other
# arguments are the tool calls that started them. A journal repeats a message whenever it changes.
session=$1
shift
cd "${GEMINI_CLI_HOME:-$HOME}/.gemini/tmp" || exit 0
for call; do
    grep -hF "\"id\":\"$call\"" ./*/chats/session-*-"$(printf %.8s "$session")".jsonl
done | grep -o '"agentId":"[A-Za-z0-9-]*"' | cut -d '"' -f 4 | while read -r subagent; do
    sed -n 's/^{\("id":"[^"]*"\).*,\("tokens":{[^}]*}\),"model":.*/{\1,\2}/p' ./*/chats/"$session/$subagent.jsonl"
done | sort -u
