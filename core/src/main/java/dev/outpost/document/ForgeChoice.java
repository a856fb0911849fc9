package dev.outpost.document;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the user says about a server that has pull requests.
 *
 * @param url the address of its web pages
 */
public record ForgeChoice(Kind kind, Optional<URI> url) {
    public enum Kind {
        GITHUB,
        GITLAB,
        GITEA
    }

    public static ForgeChoice parse(String text) {
        String[] parts = text.strip().split("=", 2);
        Kind kind = Stream.of(Kind.values())
                .filter(each -> each.name().equalsIgnoreCase(parts[0]))
                .findFirst()
                .orElseThrow(() ->
                        Limits.invalid("This is not KIND or KIND=URL.", "Start it with github, gitlab or gitea."));
        if (parts.length == 1) {
            return new ForgeChoice(kind, Optional.empty());
        }
        URI url = Limits.address(parts[1].replaceFirst("/+$", ""));
        if (url.getHost() == null
                || url.getUserInfo() != null
                || url.getQuery() != null
                || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
            throw Limits.invalid(
                    "This is not the address of a server.",
                    "Write it like gitea=https://git.example.com, without a login.");
        }
        return new ForgeChoice(kind, Optional.of(url));
    }
}
