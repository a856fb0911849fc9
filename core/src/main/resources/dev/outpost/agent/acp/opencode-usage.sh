# shellcheck shell=sh
# Prints, as JSON, the tokens that OpenCode's session $1 and its subagents have spent. The query takes no parameters, so the
# id loses what could end a string. A turn's work stands without this count, so a failure prints nothing.
session=$(printf %s "$1" | tr -cd 'A-Za-z0-9._-')
opencode db --pure --format json "with recursive family(id) as (
    select '$session' union select session.id from session join family on session.parent_id = family.id)
    select sum(tokens_input + tokens_cache_write) as input, sum(tokens_cache_read) as cached,
    sum(tokens_output + tokens_reasoning) as output from session where id in family" || true
