package dev.outpost.forge;

import dev.outpost.document.ForgeChoice;
import dev.outpost.provider.Host;
import java.util.List;
import java.util.Optional;

/** The pull requests of one repository on a server. */
public interface Forge {
    record PullRequest(long number, String url, String text) {}

    /** The open one from this branch of the repository itself. */
    Optional<PullRequest> find(String branch);

    PullRequest open(String branch, String base, String title, String text);

    void rewrite(PullRequest request, String text);

    String defaultBranch();

    /**
     * The forge of a remote. Fails if its kind is unknown, or its program or token is missing. It contacts nobody.
     *
     * @param choices what the user says about forges, weakest first
     */
    static Forge of(Host host, String remote, String url, List<ForgeChoice> choices) {
        ForgeAddress address = ForgeAddress.of(host, remote, url, choices);
        String site = address.site().toString();
        return switch (address.kind()) {
            case GITHUB ->
                new PullsForge(new CliApi(host, "gh", "GH_HOST", address.site().getAuthority()), address.path());
            case GITLAB -> new GitLabForge(new CliApi(host, "glab", "GITLAB_HOST", site), address.path());
            case GITEA -> new PullsForge(new GiteaApi(host, address.site()), address.path());
        };
    }
}
