# shellcheck shell=sh
# shellcheck disable=SC2016 # The backticks are Markdown.
# A scripted agent that speaks the Agent Client Protocol. It knows the demo's briefs, and notes any other in a file.
calls=0
send() { printf '{"jsonrpc":"2.0",%s}\n' "$1"; }
answer() { send "\"id\":$id,\"result\":$1"; }
update() { send "\"method\":\"session/update\",\"params\":{\"sessionId\":\"demo\",\"update\":{$1}}"; }
say() { update "\"sessionUpdate\":\"agent_message_chunk\",\"content\":{\"type\":\"text\",\"text\":\"$1\"}"; }

# tool KIND TITLE COMMAND...
tool() {
  calls=$((calls + 1))
  update "\"sessionUpdate\":\"tool_call\",\"toolCallId\":\"$$-$calls\",\"kind\":\"$1\",\"title\":\"$2\",\"status\":\"in_progress\""
  shift 2
  if "$@" >/dev/null </dev/null; then status=completed; else status=failed; fi
  update "\"sessionUpdate\":\"tool_call_update\",\"toolCallId\":\"$$-$calls\",\"status\":\"$status\""
}

replace() { sed "$2" "$1" >"$1.new" && mv "$1.new" "$1"; }
append() { printf '%s\n' "$2" >>"$1"; }
edit() { tool read "$1" cat "$1" && tool edit "$1" replace "$@"; }
write() { tool edit "$1" append "$@"; }
commit() { git add --all && tool execute "git commit -m '$1'" git commit --message "$1"; }

work() {
  case $1 in
    *'"Fix the broken link'*)
      edit README.md s/giude/guide/
      commit 'Fix the link to the guide'
      say 'The link said `giude.md`. It now leads to the guide.'
      ;;
    *'"Write a help page on '*)
      topic=$(printf '%s\n' "$1" | sed 's/.*help page on \([a-z]*\).*/\1/')
      write "docs/$topic.md" "# Help with $topic

Write to the shop, and we answer within a day."
      commit "Add a help page on $topic"
      say "I added \`docs/$topic.md\`."
      ;;
    *'Try: reduce"'*)
      edit src/cart.js '/let sum/,/^  }/d; s/return sum;/return items.reduce((sum, item) => sum + item.price * item.count, 0);/'
      commit 'Sum the cart with reduce'
      say 'The loop is now one call of `reduce`.'
      ;;
    *'Try: helper"'*)
      edit src/cart.js 's/item.price \* item.count/subtotal(item)/'
      write src/cart.js '
const subtotal = (item) => item.price * item.count;'
      commit 'Name the price of one line'
      say 'The price of one line now has a name, `subtotal`.'
      ;;
    *'"Round the cart'*)
      edit src/cart.js 's/return sum;/return (sum \/ 100).toFixed(2);/'
      commit 'Round the total'
      say 'The total is now rounded to two places.'
      ;;
    *'"Let a discount code'*)
      say 'I will first read how the total is made.'
      edit src/cart.js '1s|^|import { discount } from "./discount.js";\
\
|; s/total(items)/total(items, code)/; s/return sum;/return sum - discount(sum, code);/'
      write src/discount.js 'const PERCENT = new Map([
  ["WELCOME", 10],
  ["SPRING", 25],
]);

/** What a code takes off a price, in whole cents. An unknown code takes nothing. */
export function discount(cents, code = "") {
  const percent = PERCENT.get(code.trim().toUpperCase()) ?? 0;
  return Math.floor((cents * percent) / 100);
}'
      tool execute 'sh check.sh' sh check.sh
      commit 'Apply discount codes in the cart'
      say '`total` now takes a **discount code**.\n\n- `WELCOME` takes 10% off, and `SPRING` 25%.\n- An unknown code changes nothing.\n- Prices stay whole cents.'
      ;;
    *'"Write the release notes'*)
      for round in $(seq 60); do
        say "I am reading the history, part $round of 60."
        tool execute 'git log --stat' sleep 5
      done
      write CHANGES.md '# Changes

- The link to the guide works.'
      commit 'Write the release notes'
      say 'The notes are in `CHANGES.md`.'
      ;;
    *)
      write NOTES.md "- A request came at $(date +%T). A real agent would have acted on it."
      commit 'Note a request'
      say 'I am only a script, so I noted your request in `NOTES.md`.'
      ;;
  esac
}

while IFS= read -r line; do
  id=$(printf '%s\n' "$line" | sed -n 's/^{[^{]*"id":\([^,}]*\).*/\1/p')
  case $line in
    *'"method":"initialize"'*) answer '{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}' ;;
    *'"method":"session/prompt"'*)
      work "$line"
      answer "{\"stopReason\":\"end_turn\",\"usage\":{\"inputTokens\":$((calls * 9000)),\"outputTokens\":$((calls * 800))}}"
      ;;
    *'"method":"session/'*) answer '{"sessionId":"demo"}' ;;
  esac
done
