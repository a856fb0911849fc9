package dev.outpost.cli.output;

/** Numbers and names as the command line writes them, in any locale. */
public final class Words {
    private Words() {}

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String number(long number) {
        return Long.toString(number).replaceAll("(?<=\\d)(?=(?:\\d{3})+$)", ",");
    }

    /** As one line of at most about this many characters. */
    public static String shortened(String text, int length) {
        String line = Printable.line(text);
        return line.codePointCount(0, line.length()) <= length
                ? line
                : line.substring(0, line.offsetByCodePoints(0, length)) + "...";
    }
}
