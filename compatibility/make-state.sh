#!/bin/sh
# Builds a commit of Outpost, has it fill a state directory on the local provider, and saves that as a fixture.
# restore-state.sh turns the fixture back into a state directory and a repository.
#
# Usage: compatibility/make-state.sh COMMIT FIXTURE
set -eu
[ $# = 2 ] || { echo "usage: $0 COMMIT FIXTURE" >&2 && exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
mkdir "$2"
fixture=$(cd "$2" && pwd)
root=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$root"' EXIT

mkdir "$root/source" "$root/home" "$root/repo"
git -C "$here/.." archive "$1" | tar -xf - -C "$root/source"
"$root/source/outpost" --version

# Sets $! to the JVM itself when it is called in the background.
become_outpost() {
  exec env -i PATH="$PATH" HOME="$root/home" OUTPOST_HOME="$root/state" CI=true "$root/source/outpost" "$@"
}
outpost() { (become_outpost "$@"); }
ids() { ls "$root/state/runs"; }
checksum() { { sha256sum 2>/dev/null || shasum -a 256; } | cut -c "1-$1"; }

# Killed runs leave an agent and a watchdog behind, which only a recovery ends.
trap 'for id in $(ids); do outpost recover "$id" >/dev/null 2>&1 || :; done; rm -rf "$root"' EXIT

# expect STATUS ARGUMENT...
expect() {
  wanted=$1 status=0
  shift
  outpost "$@" --sandbox local >"$root/log" 2>&1 || status=$?
  [ "$status" = "$wanted" ] || { cat "$root/log" && echo "Exit $status, not $wanted: outpost $*" && exit 1; } >&2
}

# Sends SIGKILL to Outpost once its agent has made the file that $pause names.
killed() {
  rm -f "$root/home/paused"
  become_outpost "$@" --sandbox local >"$root/log" 2>&1 &
  until [ -f "$root/home/paused" ]; do
    kill -0 $! || { cat "$root/log" >&2 && exit 1; }
    sleep 0.1
  done
  kill -KILL $!
  wait $! 2>/dev/null || :
}
pause='touch ~/paused; sleep 600'

# commit NAME: a script that commits NAME.txt.
commit() { echo "echo $1 >$1.txt; git add $1.txt; git commit -qm 'Add $1'"; }

cd "$root/repo"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init -q --initial-branch=main --template=
git config user.name 'Test User'
git config user.email user@example.com
echo start >README.md
git add . && git commit -qm Start

# Each brief is the name by which the tests find the run.
integrate=--branch-mode=integrate
expect 0 run succeeded $integrate --command "$(commit succeeded); echo Done."
expect 1 run failed $integrate --command "$(commit failed); echo loose >failed-loose.txt; echo Stuck. >&2; exit 7"
expect 1 run failed-check $integrate --command "$(commit failed-check)" --verify 'echo Red.; false'
# This agent also plays the user, who commits to the same file meanwhile.
expect 4 run conflict $integrate --command "$(commit conflict); cd '$root/repo'; echo mine >conflict.txt
  git add conflict.txt; git commit -qm 'Add my own'"
expect 0 run named --branch topic --command "$(commit named)"
echo pending >>README.md
expect 0 run current --branch-mode current --command "$(commit current); echo loose >current-loose.txt"
expect 0 speculate race --name race --parallel 1 --verify 'test -f winner.txt' \
  --command "$(commit loser)" --command "$(commit winner)"
# Format 2 has further states.
if outpost run --help | grep -q -e '--\[no-\]review'; then
  expect 0 run held --name held $integrate --review --verify 'test -f held.txt' --command "$(commit held)"
  expect 0 run sent-back --name reviewed $integrate --review --command "$(commit sent-back)"
  expect 0 run squashed --resume reviewed --command "$(commit squashed)"
  outpost land reviewed --squash >/dev/null 2>&1
  expect 0 run discarded --name discarded $integrate --review --command "$(commit discarded)"
  outpost discard discarded >/dev/null 2>&1
  expect 4 run guarded --name guarded $integrate --protect '*.txt' --command "$(commit guarded)"
  git init -q --bare "$root/origin.git"
  git remote add origin "$root/origin.git"
  expect 0 run pushed --name pushed --push --command "$(commit pushed)"
fi
killed run killed $integrate --command "$(commit killed); echo loose >killed-loose.txt; $pause"
# The batch's agent is sh, so its briefs are scripts. The second one finishes only when it finds its own draft again.
printf '# first\n%s; exit\n' "$(commit first)" >first.brief
printf '# second\n%s\n%s\n' "if [ -f draft.txt ]; then git add .; git commit -qm 'Add draft'; exit; fi" \
  "$(commit second); echo draft >draft.txt; $pause" >second.brief
printf '# third\n%s; exit\n' "$(commit third)" >third.brief
killed batch first.brief second.brief third.brief --name backlog --parallel 1 --command sh
killed run killed-current --branch-mode current --command "$(commit killed-current); echo loose >in-place.txt; $pause"

mkdir "$fixture/printed" "$fixture/checkout"
for id in $(ids); do
  outpost show "$id" --json >>"$fixture/printed/show.jsonl" 2>/dev/null
  outpost logs "$id" --json >>"$fixture/printed/logs.jsonl" 2>/dev/null
done
git fast-export --all >"$fixture/repository.txt"
git ls-files --modified --others | while read -r file; do cp "$file" "$fixture/checkout"; done
cp -R "$root/state" "$fixture/home"

cd "$fixture"
# Git keeps neither a folder named .git nor an empty one.
for tree in home/workspaces/*/tree; do [ ! -d "$tree/.git" ] || mv "$tree/.git" "$tree/dot-git"; done
find home -type d -empty | sort >empty-folders.txt
# restore-state.sh names these by checksums of the repository's new path.
mv home/repositories/* home/repositories/repo
claim=home/repositories/repo/$(printf 'the checkout %s' "$root/repo" | checksum 16)
mv "$claim" home/repositories/repo/checkout && mv "$claim.owner" home/repositories/repo/checkout.owner
for name in race backlog; do
  mv "home/groups/$(printf '%s\0%s' "$root/repo/.git" $name | checksum 20)" "home/groups/$name"
done
grep -rlF "$root" . | while read -r file; do
  sed "s|$root|@ROOT@|g" "$file" >"$root/edited" && cat "$root/edited" >"$file"
done

sh "$here/restore-state.sh" "$fixture" "$root/restored"
[ "$(git -C "$root/repo" show-ref)" = "$(git -C "$root/restored/repo" show-ref)" ] ||
  { echo "The restored repository has other refs than the original." >&2 && exit 1; }
