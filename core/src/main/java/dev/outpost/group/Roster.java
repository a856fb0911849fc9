package dev.outpost.group;

import dev.outpost.job.GroupOptions;
import dev.outpost.job.Task;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Verdict;
import dev.outpost.state.Review;
import dev.outpost.state.RunRecord;
import dev.outpost.store.GroupStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Finds a call's briefs among a batch's members, and adds those that are new. A brief that has landed never runs again. */
final class Roster {
    private final GroupStore.Entry entry;
    private final GroupOptions call;
    private final List<GroupStore.Member> given = new ArrayList<>();

    /** For each brief of the call that is known, its member. */
    private final Map<Integer, Integer> known = new HashMap<>();

    Roster(GroupStore.Entry entry, GroupOptions call) {
        this.entry = entry;
        this.call = call;
        for (int at = 0; at < call.tasks().size(); at++) {
            given.add(member(call.labels().get(at), call.tasks().get(at)));
        }
        if (entry.members.size() < entry.runs.size()) {
            migrate();
        }
        match((stored, now) -> stored.label.equals(now.label) && stored.brief.equals(now.brief));
        // The same file may be named from another directory, or have been renamed.
        match((stored, now) -> stored.brief.equals(now.brief)
                && (stored.agent.equals(now.agent) || fileName(stored).equals(fileName(now))));
        match((stored, now) -> stored.label.equals(now.label));
    }

    static GroupStore.Member member(String label, Task task) {
        GroupStore.Member member = new GroupStore.Member();
        member.label = label;
        member.brief = Fingerprint.ofBrief(task);
        member.agent = Fingerprint.ofAgent(task);
        return member;
    }

    private static String fileName(GroupStore.Member member) {
        return member.label.substring(member.label.lastIndexOf('/') + 1);
    }

    /** State format 1 has one checksum of all briefs, so only a call that starts with those can tell them apart. */
    private void migrate() {
        int size = entry.runs.size();
        if (given.size() < size
                || !Fingerprint.of("batch", call.tasks().subList(0, size)).equals(entry.fingerprint)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The name '" + entry.name
                            + "' was used by an earlier release, with other briefs, agents or checks.",
                    "Repeat that call once. After that, briefs can be added and edited.");
        }
        IntStream.range(0, size)
                .forEach(at -> entry.members.add(
                        member(given.get(at).label, call.tasks().get(at))));
    }

    private void match(BiPredicate<GroupStore.Member, GroupStore.Member> same) {
        Set<Integer> taken = new HashSet<>(known.values());
        for (int at = 0; at < given.size(); at++) {
            for (int member = 0; member < entry.members.size() && !known.containsKey(at); member++) {
                if (!taken.contains(member) && same.test(entry.members.get(member), given.get(at))) {
                    known.put(at, member);
                    taken.add(member);
                }
            }
        }
    }

    Collection<Integer> knownMembers() {
        return known.values();
    }

    /**
     * Changes the entry, unless it refuses the call. Returns the member of each brief.
     *
     * @param attempts those of the {@link #knownMembers}
     * @param atWork the members that this process is working on
     */
    List<Integer> enrol(Attempts attempts, Set<Integer> atWork) {
        known.forEach((at, member) -> check(given.get(at), member, attempts, atWork));
        if (entry.members.size() + given.size() - known.size() > GroupOptions.MOST_TASKS) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The batch would have more than " + GroupOptions.MOST_TASKS + " briefs.",
                    "Start another for the new ones.");
        }
        List<Integer> members = new ArrayList<>();
        for (int at = 0; at < given.size(); at++) {
            Integer member = known.get(at);
            if (member == null) {
                member = add(given.get(at));
            } else if (!atWork.contains(member)) {
                update(entry.members.get(member), given.get(at), member, attempts);
            }
            entry.members.get(member).wanted = true;
            members.add(member);
        }
        return members;
    }

    private void check(GroupStore.Member now, int member, Attempts attempts, Set<Integer> atWork) {
        if (entry.members.get(member).brief.equals(now.brief)) {
            return;
        }
        Verdict verdict = attempts.verdict(member, true);
        if (verdict == Verdict.PASSED) {
            Optional<RunRecord> held = attempts.last(member).filter(run -> run.review() == Review.HELD);
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "'" + now.label + (held.isPresent() ? "' is held for review" : "' has landed") + " in the batch '"
                            + entry.name + "', and has been changed since.",
                    held.map(run -> "To run the new text in its place, first: ‹outpost discard " + run.id() + "›")
                            .orElse(
                                    "Leave it out. To run the new text as a further brief, give its file another name."));
        }
        if (verdict == Verdict.RUNNING || atWork.contains(member)) {
            throw new OutpostException(
                    ErrorCode.BUSY,
                    "'" + now.label + "' has been changed, and an agent is working on it.",
                    "Cancel its run first.");
        }
    }

    private int add(GroupStore.Member member) {
        String label = member.label;
        for (int number = 2; entry.members.stream().anyMatch(other -> other.label.equals(member.label)); number++) {
            member.label = label + " #" + number;
        }
        entry.members.add(member);
        entry.runs.add(new ArrayList<>());
        return entry.members.size() - 1;
    }

    private void update(GroupStore.Member stored, GroupStore.Member now, int member, Attempts attempts) {
        Verdict verdict = attempts.verdict(member, true);
        if (verdict == Verdict.PASSED || verdict == Verdict.RUNNING) {
            return;
        }
        Optional<RunRecord> last = attempts.last(member);
        boolean failed = verdict == Verdict.FAILED
                || last.filter(run ->
                                verdict == Verdict.NO_CHANGES && run.leftover().keptUncommitted())
                        .isPresent();
        if (last.isPresent() && !(stored.brief.equals(now.brief) && stored.agent.equals(now.agent))) {
            stored.restart = GroupStore.Member.Restart.AFRESH;
        } else if (call.retriesFailed() && failed && stored.restart == null) {
            stored.restart = GroupStore.Member.Restart.AGAIN;
        }
        stored.brief = now.brief;
        stored.agent = now.agent;
        stored.refusal = null;
        stored.cancelled &= !call.retriesFailed() && stored.restart == null;
    }
}
