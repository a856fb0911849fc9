package dev.outpost.lifecycle;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.LandOptions;
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Part;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What work must pass before it lands: the run's check, and the guards for secrets and settings. Only the user overrides one. */
final class Gates {
    private final Ledger ledger;
    private final RunRecord record;
    private final LandOptions overrides;
    private final Set<String> overridden = new LinkedHashSet<>();

    Gates(Ledger ledger, LandOptions overrides) {
        this.ledger = ledger;
        this.overrides = overrides;
        record = ledger.record();
    }

    /** Fails unless the collected work may land. */
    void admitWork() {
        if (record.hasCheck() && !record.hasPassed()) {
            unchecked("The work of run " + record.id() + " has not passed its check.");
        }
        objections(ledger).forEach(this::guarded);
    }

    /** What the guards have against the collected work. A guard looks only when the stream comes to it. */
    static Stream<OutpostException> objections(Ledger ledger) {
        return Stream.<Supplier<Optional<OutpostException>>>of(
                        new SecretGuard(ledger)::objection, new SettingsGuard(ledger)::objection)
                .flatMap(guard -> guard.get().stream());
    }

    /** Fails if a guard objects to what a merge would change. */
    void admitMerge(Part part, String from, String merged) {
        new SettingsGuard(ledger).objectionToMerge(part, from, merged).ifPresent(this::guarded);
    }

    /** Fails for something that the check has not seen, unless the user said not to verify. */
    void unchecked(String message) {
        if (!overrides.noVerify()) {
            throw new OutpostException(
                    ErrorCode.UNCHECKED,
                    message,
                    "Let the agent go on, and the check run: outpost run --resume " + record.id()
                            + " BRIEF. Or land it unchecked: outpost land --no-verify "
                            + (overrides.autoCommit() ? "--auto-commit " : "")
                            + (overrides.force() ? "--force " : "") + record.id());
        }
        overridden.add("It was landed with --no-verify, without passing its check.");
    }

    private void guarded(OutpostException objection) {
        if (!overrides.force()) {
            throw objection;
        }
        overridden.add("It was landed with --force, past the guard for "
                + (objection.code() == ErrorCode.SECRET_FOUND ? "secrets." : "protected files."));
    }

    /** Call this once the work has landed. */
    void recordOverrides() {
        overridden.forEach(ledger::note);
    }
}
