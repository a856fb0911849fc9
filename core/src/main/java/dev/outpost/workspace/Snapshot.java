package dev.outpost.workspace;

import dev.outpost.git.Quarantine;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The state of one {@link Part}, as {@code snapshot.sh} reports it. Stored in the run record.
 *
 * @param head the commit that was checked out
 * @param tip the commit that is the agent's result
 * @param work a commit that holds everything: the tip, uncommitted files, other branches, stashes, nested repositories
 * @param index the staged tree, unless it has conflicts
 * @param extra whether the work holds commits that the tip does not
 * @param nested the user's own nested repositories before a run in place, as Git quotes their paths
 * @param ignored the files that the work lacks only because they are ignored now, quoted likewise
 * @param unsaved the files and folders that the work lacks because Git could not read them, quoted likewise
 */
public record Snapshot(
        String head,
        String tip,
        String work,
        @Nullable String index,
        boolean extra,
        List<String> nested,
        @Nullable List<String> ignored,
        @Nullable List<String> unsaved) {
    private static final Pattern OID = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");

    /** Reads the script's lines, which may come from a sandbox and hold anything. */
    static Snapshot parse(List<String> lines) {
        return new Snapshot(
                oid(lines, "head"),
                oid(lines, "tip"),
                oid(lines, "work"),
                values(lines, "index").isEmpty() ? null : oid(lines, "index"),
                lines.contains("extra"),
                List.of(),
                values(lines, "ignored"),
                values(lines, "unsaved"));
    }

    Snapshot withWork(String commit) {
        return new Snapshot(head, tip, commit, index, extra, nested, ignored, unsaved);
    }

    /** The commit with the files that go with the tip. Those of an agent that went to look at another commit do not. */
    public String files() {
        return head.equals(tip) ? work : tip;
    }

    static List<String> values(List<String> lines, String key) {
        return lines.stream()
                .filter(line -> line.startsWith(key + " "))
                .map(line -> line.substring(key.length() + 1))
                .distinct()
                .toList();
    }

    private static String oid(List<String> lines, String key) {
        List<String> values = values(lines, key);
        if (values.size() != 1 || !OID.matcher(values.get(0)).matches()) {
            throw Quarantine.damaged("it names no " + key + " commit.");
        }
        return values.get(0);
    }
}
