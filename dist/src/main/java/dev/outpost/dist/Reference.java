package dev.outpost.dist;

import dev.outpost.cli.output.Table;
import dev.outpost.document.OptionReference;
import dev.outpost.io.FileTrees;
import java.nio.file.Path;

/** Writes the reference of a job's options and their JSON Schema, for the archive's manual. */
public final class Reference {
    private Reference() {}

    /** The one argument is the directory to write to. */
    public static void main(String[] arguments) {
        Table table = new Table(OptionReference.HEADING);
        OptionReference.rows().forEach(table::add);
        FileTrees.write(
                Path.of(arguments[0], "options.md"),
                "# Options\n\nThe keys of [job documents](jobs.md) and [settings](cli.md#settings).\n\n" + table
                        + "\n");
        FileTrees.write(
                Path.of(arguments[0], "job.schema.json"),
                OptionReference.schema().toPrettyString() + "\n");
    }
}
