package dev.outpost.cache;

import dev.outpost.document.Option;
import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.io.Cancellation;
import dev.outpost.io.Scripts;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Command;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.FailureCauses;
import dev.outpost.sandbox.Helpers;
import dev.outpost.sandbox.ModelCredentials;
import dev.outpost.sandbox.Resource;
import dev.outpost.sandbox.UserScript;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Runs the {@code prepare} steps in a helper, and fetches what they left. They get the job's files and variables, but no model's credential. */
record Preparing(OwnedRun run, SandboxOptions options, Helpers helpers, Cancellation cancellation) {
    private static final String SCRIPT = Scripts.load(Preparing.class, "prepared.sh");

    List<LayerStore.Incoming> run(Plan plan, Function<SandboxOptions, List<Resource>> resources) {
        SandboxOptions given = ModelCredentials.without(options);
        Copies copies =
                Copies.checked(run.repository(), plan, options.document().texts(Option.COPY));
        Map<Layer.Root, Path> archives = new EnumMap<>(Layer.Root.class);
        helpers.inCheckout(plan, copies, options.document().count(Option.DEPTH), resources.apply(given), guest -> {
            cancellation.run(() -> script(guest, plan, "note"));
            options.document().texts(Option.PREPARE).forEach(script -> step(script, guest, given.environment()));
            cancellation.run(() -> {
                guest.lease().killAll();
                String others = script(guest, plan, "others");
                if (!others.isBlank()) {
                    run.announce("Preparation changed files that Git does not ignore, and those are not kept: "
                            + run.secrets()
                                    .mask(Names.few(
                                            others.lines().map(Git::record).toList())) + ".");
                }
                SandboxArchives fetcher = new SandboxArchives(run, helpers.forFetching(guest));
                String archive = guest.lease().directory() + "/prepared.tar";
                fetcher.fetch(archive, script(guest, plan, "home"))
                        .ifPresent(file -> archives.put(Layer.Root.HOME, file));
                fetcher.fetch(archive, script(guest, plan, "workspace"))
                        .ifPresent(file -> archives.put(Layer.Root.WORKSPACE, file));
            });
        });
        Unsaved unsaved = new Unsaved(run, options, copies);
        return archives.entrySet().stream()
                .map(archive -> unsaved.leftOutOf(archive.getKey(), archive.getValue()))
                .toList();
    }

    private void step(String script, Guest guest, Map<String, String> variables) {
        UserScript step = new UserScript(run.events(), "The prepare step", script);
        int status = step.run(guest, variables, cancellation);
        if (status != 0) {
            throw FailureCauses.explain(
                    new OutpostException(
                            ErrorCode.SETUP_FAILED,
                            step.describe(status),
                            "Nothing ran after it, and nothing was saved. Mend the step."),
                    run,
                    guest,
                    variables);
        }
    }

    private static String script(Guest guest, Plan plan, String action) {
        List<String> arguments = new ArrayList<>(List.of(action, guest.lease().directory()));
        plan.parts().forEach(part -> arguments.add("./" + part.prefix()));
        return guest.require(
                Command.shell(SCRIPT, arguments.toArray(String[]::new)),
                ErrorCode.SETUP_FAILED,
                "The prepared environment could not be saved: ",
                "Check that the sandbox's user may read all that the steps leave, and that the disk has room.");
    }
}
