package dev.outpost.forge;

import dev.outpost.document.ForgeChoice;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a remote's repository has its pull requests.
 *
 * @param site the address of the server's web pages
 * @param path the repository there, as {@code owner/name}
 */
record ForgeAddress(ForgeChoice.Kind kind, URI site, String path) {
    /** A URL, or the short form for SSH. A login in it is left out. */
    private static final Pattern REMOTE = Pattern.compile(
            "(?:(?<scheme>[a-z+]+)://)?(?:[^/]*@)?(?<host>[\\w.-]+|\\[[0-9a-fA-F:]+])(?:(?<port>:\\d+)?/|:/?)(?<path>[^/].*/.+?)(?:\\.git)?/*");

    static ForgeAddress of(Host host, String remote, String url, List<ForgeChoice> choices) {
        Matcher parts = REMOTE.matcher(url);
        if (!url.contains(":") || !parts.matches()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The remote " + remote + " is no repository on a server, so it has no pull requests.",
                    "Do without one: ‹--no-pr›");
        }
        String server = parts.group("host").toLowerCase(Locale.ROOT);
        ForgeChoice choice = last(
                        choices,
                        each -> each.url()
                                .filter(site -> server.equalsIgnoreCase(site.getHost()))
                                .isPresent())
                .or(() -> byName(host, server).map(kind -> new ForgeChoice(kind, Optional.empty())))
                // A name without a dot is an alias in the user's SSH settings.
                .or(() -> last(choices, each -> each.url().isEmpty() || !server.contains(".")))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "Outpost cannot tell what kind of server " + server + " is, which the remote " + remote
                                + " names.",
                        "Say whether it is github, gitlab or gitea, as in: ‹--forge gitea=https://" + server + "›"));
        boolean web = List.of("http", "https").contains(String.valueOf(parts.group("scheme")));
        String path = parts.group("path");
        URI site = choice.url()
                .orElseGet(() -> URI.create(
                        web
                                ? parts.group("scheme") + "://" + server + Objects.toString(parts.group("port"), "")
                                : "https://" + server.replaceFirst("^(alt)?ssh\\.(?=git(hub|lab)\\.com$)", "")));
        // A server that lives in a folder of its site has that folder in its remotes' paths.
        String own = web && ("/" + path).startsWith(site.getPath() + "/")
                ? path.substring(site.getPath().length())
                : path;
        return new ForgeAddress(choice.kind(), site, own);
    }

    private static Optional<ForgeChoice> last(List<ForgeChoice> choices, Predicate<ForgeChoice> fits) {
        return choices.stream().filter(fits).reduce((weaker, stronger) -> stronger);
    }

    /** Only the public services, and the servers that the user has named to gh or glab. A guess would send a token to a stranger. */
    private static Optional<ForgeChoice.Kind> byName(Host host, String server) {
        if (server.matches("(ssh\\.)?github\\.com|.*\\.ghe\\.com") || names(host, "GH_HOST", server)) {
            return Optional.of(ForgeChoice.Kind.GITHUB);
        }
        if (server.matches("(altssh\\.)?gitlab\\.com") || names(host, "GITLAB_HOST", server)) {
            return Optional.of(ForgeChoice.Kind.GITLAB);
        }
        return server.matches("gitea\\.com|codeberg\\.org") ? Optional.of(ForgeChoice.Kind.GITEA) : Optional.empty();
    }

    private static boolean names(Host host, String variable, String server) {
        return host.variable(variable)
                .filter(value -> value.matches("(?i)(https?://)?" + Pattern.quote(server) + "([:/].*)?"))
                .isPresent();
    }
}
