package dev.outpost.workspace;

import dev.outpost.document.Author;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.git.Git;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.result.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What commits get beyond their files and their messages: another author, a trailer with the run's id, the user's signature.
 * They are made again for that, since an agent's tools can switch a hook or a setting off.
 */
public record CommitMarks(Optional<Author> author, Optional<String> run, boolean signed) {
    private static final String SCRIPT = "rewrite.sh";

    public static final CommitMarks NONE = new CommitMarks(Optional.empty(), Optional.empty(), false);

    /** An agent that uses the user's own repository has put its commits on their branch, where they stay as they are. */
    public static CommitMarks of(JobDocument job, Plan plan) {
        return plan.inRepository()
                ? NONE
                : new CommitMarks(
                        job.readOne(Option.AUTHOR, Author::parse),
                        Optional.of(plan.id()).filter(id -> job.flag(Option.RUN_TRAILER)),
                        false);
    }

    public CommitMarks withSignature(boolean signed) {
        return new CommitMarks(author, run, signed);
    }

    public boolean isEmpty() {
        return author.isEmpty() && run.isEmpty() && !signed;
    }

    /** Marks what the workspace's {@code HEAD} has beyond these commits, and moves it. */
    public void applyIn(Guest guest, List<String> kept) {
        guest.require(
                WorkspaceScripts.command(SCRIPT, arguments("HEAD", kept)).with(variables()),
                ErrorCode.AGENT_FAILED,
                "The agent's commits could not be given their author or trailer: ",
                "Take them from the recovery ref.");
    }

    /** Marks what the tip has beyond these commits, through the repository of a {@link Quarantine}. Returns the new tip. */
    public String apply(Repository writer, String tip, List<String> kept) {
        if (isEmpty()) {
            return tip;
        }
        Git git = writer.asUser();
        for (Map.Entry<String, String> variable : variables().entrySet()) {
            git = git.with(variable.getKey(), variable.getValue());
        }
        List<String> command = new ArrayList<>(List.of("sh", "-c", WorkspaceScripts.script(SCRIPT), "sh"));
        command.addAll(arguments(tip, kept));
        return Git.checked(git.other(command).run(), signed ? "commit-tree -S" : "commit-tree")
                .text();
    }

    private static List<String> arguments(String tip, List<String> kept) {
        return Stream.concat(Stream.of(tip), kept.stream()).toList();
    }

    private Map<String, String> variables() {
        return Map.of(
                "OUTPOST_NAME", author.map(Author::name).orElse(""),
                "OUTPOST_EMAIL", author.map(Author::email).orElse(""),
                "OUTPOST_TRAILER", run.map(id -> "Outpost-Run: " + id).orElse(""),
                "OUTPOST_SIGN", signed ? "yes" : "");
    }
}
