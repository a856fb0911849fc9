package dev.outpost.settings;

import dev.outpost.document.JobDocument;
import dev.outpost.document.JobJson;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Reads the job documents of remote callers. They may set what a file in a checkout may, and loosen none of the user's rules. */
public record CallerJobs(Host host) {
    private static final Set<Option> SCRIPTS = Set.of(Option.COMMAND, Option.ACP, Option.SETUP, Option.VERIFY);

    /** The caller's document over the user's own layer, which is over the settings or the job that it resumes. */
    public JobDocument resolve(String json, Path repository, JobDocument users) {
        Source source =
                new Source(Source.Kind.REMOTE_CALLER, "The job document", repository, Source.home(host.environment()));
        JobDocument given =
                JobJson.read(json, source).without(option -> option == Option.REPO || option == Option.RESUME);
        // Merging reads the files that some of these name.
        given.options().stream()
                .filter(option -> !option.isForCallers())
                .findFirst()
                .ifPresent(option -> {
                    throw refusal("set '" + option.key() + "'");
                });

        JobResolver resolver = new JobResolver(host);
        JobDocument below = resolver.withSettings(List.of(users), repository);
        JobDocument whole = resolver.withSettings(List.of(users, given), repository);
        for (Option option : given.options()) {
            if (given.texts(option).equals(below.texts(option))) {
                continue;
            }
            if (CheckoutRules.raisesLimit(option, given, below)) {
                throw refusal("raise '" + option.key() + "' above "
                        + below.texts(option).get(0));
            }
            if (option == Option.VERIFY && below.has(option)) {
                throw refusal("replace the check");
            }
            if (SCRIPTS.contains(option) && whole.provider().capabilities().placement() == Placement.HOST) {
                throw refusal("set '" + option.key() + "' where there is no sandbox");
            }
        }
        return whole;
    }

    static OutpostException refusal(String action) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "A remote caller may not " + action + ".",
                "Leave it out. The user can choose it in their settings, or with a flag when they start the server.");
    }
}
