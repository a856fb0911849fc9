package dev.outpost.cli.output;

import dev.outpost.document.OptionReference;
import java.util.ArrayList;
import java.util.List;

/** The reference of a job's options, as Markdown. */
public final class OptionTables {
    private OptionTables() {}

    public static String markdown() {
        List<String> parts = new ArrayList<>();
        OptionReference.sections().forEach((heading, rows) -> {
            Table table = new Table(OptionReference.HEADING);
            rows.forEach(table::add);
            parts.add("## " + heading + "\n\n" + table.toMarkdown());
        });
        return String.join("\n\n", parts);
    }
}
