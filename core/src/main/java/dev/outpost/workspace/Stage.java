package dev.outpost.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.git.Git;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Shows a check exactly one commit, and brings the user's newer commits into the workspace. */
public final class Stage {
    private final Host host;
    private final Plan plan;
    private final Guest guest;

    public Stage(Host host, Plan plan, Guest guest) {
        this.host = host;
        this.plan = plan;
        this.guest = guest;
    }

    /**
     * Calls the check with the directory that holds the commit. That is the workspace itself, where the build's caches and
     * absolute paths are, unless someone else may be using it. Afterwards it is as it was, but for what a visitor did meanwhile.
     *
     * @param visited whether anyone else has been in the workspace since its work was collected
     */
    public <T> T with(String commit, BooleanSupplier visited, Function<Guest, T> check) {
        boolean shared = visited.getAsBoolean();
        if (plan.inPlace() || shared) {
            return check.apply(new Guest(guest.lease(), stage(shared ? "copy" : "copy-unless-clean", commit)));
        }
        T verdict;
        try {
            stage("enter", commit);
            verdict = check.apply(guest);
        } catch (RuntimeException failure) {
            try {
                leave(visited.getAsBoolean());
            } catch (RuntimeException also) {
                failure.addSuppressed(also);
            }
            throw failure;
        }
        leave(visited.getAsBoolean());
        return verdict;
    }

    /** Undoes what a check did to the workspace, if one is under way or was cut short. */
    public void leave(boolean visited) {
        if (!plan.inPlace()) {
            stage(visited ? "leave-visited" : "leave", plan.root().start());
        }
    }

    private String stage(String action, String commit) {
        List<String> arguments =
                new ArrayList<>(List.of(action, commit, guest.lease().directory() + "/check"));
        plan.parts().forEach(part -> arguments.add("./" + part.path()));
        return succeed(
                "stage.sh", arguments, "The commit " + commit.substring(0, 12) + " could not be set up for the check");
    }

    /** Sends a remote sandbox what this commit has beyond one that it holds. Other sandboxes read the user's objects. */
    public void send(String commit, String held) {
        if (plan.placement() != Placement.REMOTE) {
            return;
        }
        Repository repository = plan.root().open(host.environment());
        Path pack =
                FileTrees.createPrivate(new Workspace(host, plan).directory()).resolve("outgoing");
        String there = guest.lease().directory() + "/incoming.pack";
        try {
            try (OutputStream out = new FileOutputStream(pack.toFile())) {
                Git.checked(
                        repository
                                .git()
                                .program("pack-objects", "-q", "--revs", "--delta-base-offset", "--stdout")
                                .input((commit + "\n^" + held + "\n").getBytes(UTF_8))
                                .output(out)
                                .run(),
                        "pack-objects");
            }
            upload(pack, there);
            for (Path object : repository.lfsContent(held, commit)) {
                upload(
                        object,
                        guest.directory() + "/.git/lfs/objects/"
                                + repository.lfsObjects().relativize(object));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            FileTrees.delete(pack);
        }
        guest.require(
                Command.shell("git index-pack --stdin <\"$1\" && rm \"$1\"", there),
                ErrorCode.TRANSFER_FAILED,
                "Your newer commits could not be sent to the sandbox: ",
                "Check that its disk has room.");
    }

    private void upload(Path file, String path) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            guest.lease().upload(in, path);
        }
    }

    /** Merges the target branch, as it is at this commit, into the agent's. Returns whether it left conflicts in the files. */
    public boolean merge(String commit) {
        return !succeed(
                        "merge.sh",
                        List.of(requireNonNull(plan.target()), commit),
                        "Your newer commits could not be merged in the sandbox")
                .isEmpty();
    }

    private String succeed(String script, List<String> arguments, String failure) {
        return guest.require(
                WorkspaceScripts.command(script, arguments),
                ErrorCode.CHECK_FAILED,
                failure + ":\n",
                "Look at the work: ‹outpost diff " + plan.id() + "›");
    }
}
