package dev.outpost.document;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Who commits are made for. */
public record Author(String name, String email) {
    private static final Pattern FORM = Pattern.compile("([^<>\\p{Cntrl}]{1,200})<([^<>\\s\\p{Cntrl}]{1,200})>");

    public static Author parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || parts.group(1).codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw Limits.invalid("This is not NAME <EMAIL>.", "Write it like: Agent <agent@example.com>");
        }
        return new Author(parts.group(1).strip(), parts.group(2));
    }
}
