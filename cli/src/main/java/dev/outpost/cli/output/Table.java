package dev.outpost.cli.output;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rows of text in aligned columns, which are also a Markdown table. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(List<String> heading) {
        add(heading);
    }

    public void add(List<String> cells) {
        rows.add(cells.stream().map(Printable::line).toList());
    }

    /** Without padding, which suits long cells, and with each bar in a cell escaped. */
    public String toMarkdown() {
        List<String> lines = new ArrayList<>(rows.stream()
                .map(row -> row.stream()
                        .map(cell -> cell.replace("|", "\\|"))
                        .collect(Collectors.joining(" | ", "| ", " |")))
                .toList());
        lines.add(1, "|---".repeat(rows.get(0).size()) + "|");
        return String.join("\n", lines);
    }

    /** Leaves out the columns in which no row has anything. */
    Table withoutEmptyColumns() {
        int[] used = IntStream.range(0, rows.get(0).size())
                .filter(column ->
                        rows.stream().skip(1).anyMatch(row -> !row.get(column).isEmpty()))
                .toArray();
        rows.replaceAll(row -> IntStream.of(used).mapToObj(row::get).toList());
        return this;
    }

    @Override
    public String toString() {
        List<Integer> widths = IntStream.range(0, rows.get(0).size())
                .mapToObj(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toList();
        List<List<String>> all = new ArrayList<>(rows);
        all.add(1, widths.stream().map("-"::repeat).toList());
        return all.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> row.get(i)
                                + " ".repeat(widths.get(i) - row.get(i).length()))
                        .collect(Collectors.joining(" | ", "| ", " |")))
                .collect(Collectors.joining("\n"));
    }
}
