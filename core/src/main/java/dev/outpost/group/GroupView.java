package dev.outpost.group;

import dev.outpost.io.Json;
import dev.outpost.json.Fault;
import dev.outpost.json.GroupResultJson;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import dev.outpost.result.Verdict;
import dev.outpost.state.Identity;
import dev.outpost.state.RunRecord;
import dev.outpost.store.GroupStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** How a group stands, from its entry and the records of its runs. */
record GroupView(
        String name,
        boolean isSpeculation,
        Path repository,
        Status status,
        Optional<Failure> error,
        List<Member> members,
        Optional<Member> winner)
        implements GroupResult {

    /** As another process sees it. It is running while it has an owner, or the user has resumed one of its runs. */
    static GroupView observed(Host host, GroupStore.Entry entry, boolean owned) {
        GroupView running = of(host, entry, true);
        return owned || running.count(Verdict.RUNNING) > 0 ? running : running.ended(entry);
    }

    /** Live means that a process is working on it. */
    static GroupView of(Host host, GroupStore.Entry entry, boolean live) {
        List<Integer> all = IntStream.range(0, entry.runs.size()).boxed().toList();
        Attempts attempts = new Attempts(host, entry.runs, all);
        boolean speculation = Objects.requireNonNullElseGet(
                entry.speculation,
                () -> all.stream()
                        .flatMap(member -> attempts.of(member).stream())
                        .anyMatch(record -> record.identity().role() == Identity.Role.CANDIDATE));
        // A speculation's last list of runs is for landing the winner.
        int size = speculation ? all.size() - 1 : all.size();
        boolean answerIsWork = !speculation || attempts.answerIsWork(size);
        List<Member> members = new ArrayList<>();
        for (int number = 0; number < size; number++) {
            List<RunRecord> runs = new ArrayList<>(attempts.of(number));
            Verdict verdict = attempts.verdict(number, answerIsWork);
            if (Objects.equals(entry.winner, number)) {
                runs.addAll(attempts.of(size));
                verdict = Verdicts.of(runs, answerIsWork);
            }
            members.add(MemberResult.of(member(entry, number, runs), runs, verdict, attempts));
        }
        GroupView view = new GroupView(
                entry.name,
                speculation,
                new GroupStore(host).repository(entry),
                Status.RUNNING,
                Optional.empty(),
                List.copyOf(members),
                Optional.ofNullable(entry.winner).map(members::get));
        return live ? view : view.ended(entry);
    }

    /** State format 1 has no labels. */
    private static GroupStore.Member member(GroupStore.Entry entry, int number, List<RunRecord> runs) {
        if (number < entry.members.size()) {
            return entry.members.get(number);
        }
        GroupStore.Member member = new GroupStore.Member();
        member.label = "#" + (number + 1)
                + (runs.isEmpty() ? "" : " " + runs.get(0).identity().title());
        return member;
    }

    private GroupView ended(GroupStore.Entry entry) {
        boolean done = isSpeculation
                ? winner.flatMap(Member::run).filter(Verdicts::isDelivered).isPresent()
                        || (winner.isPresent() && entry.error == null && !entry.interrupted)
                : members.stream().allMatch(GroupView::isDone);
        if (done) {
            return new GroupView(name, isSpeculation, repository, Status.SUCCEEDED, Optional.empty(), members, winner);
        }
        boolean died = entry.interrupted && entry.error == null;
        Failure failure = died
                ? new Fault(
                        ErrorCode.INTERRUPTED,
                        "The process that worked on '" + name + "' died.",
                        "Carry on with all that was interrupted: ‹outpost recover --all --resume›")
                : Objects.requireNonNullElseGet(entry.error, this::shortfall);
        return new GroupView(
                name,
                isSpeculation,
                repository,
                died ? Status.ABANDONED : Status.after(failure),
                Optional.of(failure),
                members,
                winner);
    }

    private static boolean isDone(Member member) {
        return member.verdict() == Verdict.PASSED || member.verdict() == Verdict.DISCARDED;
    }

    private Fault shortfall() {
        if (isSpeculation) {
            return new Fault(ErrorCode.NO_WINNER, "No candidate has won.", remedy());
        }
        long unchanged = count(Verdict.NO_CHANGES);
        return new Fault(
                ErrorCode.BATCH_FAILED,
                members.stream().filter(member -> !isDone(member)).count() + " of " + members.size()
                        + " briefs did not succeed"
                        + (unchanged == 0 ? "." : ": " + unchanged + " committed no change."),
                remedy());
    }

    @Override
    public Usage usage() {
        return members.stream().map(Member::usage).reduce(Usage.NONE, Usage::plus);
    }

    long count(Verdict verdict) {
        return members.stream().filter(member -> member.verdict() == verdict).count();
    }

    /** The remedy for a group that failed: how to get files that an agent forgot to commit, or else where to look. */
    String remedy() {
        for (Member member : members) {
            Optional<Result> forgetful = member.run().filter(Result::keptUncommitted);
            if (member.verdict() == Verdict.NO_CHANGES && forgetful.isPresent()) {
                return "'" + member.label()
                        + "' left its files uncommitted, which ‹--auto-commit› prevents. Merge them: ‹outpost land --auto-commit "
                        + forgetful.get().id() + "›";
            }
        }
        return members.stream()
                .filter(member -> !isDone(member))
                .sorted(Comparator.comparing(member -> member.verdict() != Verdict.FAILED))
                .flatMap(member -> member
                        .run()
                        .map(run -> "See why: ‹outpost show " + run.id() + "›")
                        .or(() -> member.error().map(refusal -> refusal.advice().text()))
                        .stream())
                .findFirst()
                .orElse("List the runs: ‹outpost runs›");
    }

    @Override
    public String toJson() {
        return Json.MAPPER.writeValueAsString(GroupResultJson.of(this));
    }
}
