package dev.outpost.forge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.document.ForgeChoice;
import dev.outpost.provider.Host;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForgeAddressTest {
    private static ForgeAddress of(String url, @Nullable String choice) {
        return ForgeAddress.of(
                Host.of(Map.of("GH_HOST", "code.example.com"), Path.of("")),
                "origin",
                url,
                Stream.ofNullable(choice).map(ForgeChoice::parse).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        git@github.com:team/shop.git                      |                                   | GITHUB https://github.com team/shop
        ssh://git@ssh.github.com:443/team/shop.git        |                                   | GITHUB https://github.com team/shop
        https://me:secret@github.com/team/shop/           | gitea=https://git.example.com     | GITHUB https://github.com team/shop
        https://code.example.com/team/shop.js             |                                   | GITHUB https://code.example.com team/shop.js
        git@gitlab.com:group/inner/shop.git               |                                   | GITLAB https://gitlab.com group/inner/shop
        git@git.example.com:42/shop.git                   | gitea                             | GITEA https://git.example.com 42/shop
        http://127.0.0.1:3000/team/shop.git               | Gitea                             | GITEA http://127.0.0.1:3000 team/shop
        https://example.com/git/team/shop.git             | gitea=https://example.com/git/    | GITEA https://example.com/git team/shop
        ssh://git@git.example.com:2222/team/shop.git      | gitea=https://git.example.com:444 | GITEA https://git.example.com:444 team/shop
        work:team/shop.git                                | github=https://github.com         | GITHUB https://github.com team/shop
        """)
    void aRemoteNamesItsServerAndItsRepository(String url, @Nullable String choice, String expected) {
        ForgeAddress address = of(url, choice);

        assertThat(address.kind() + " " + address.site() + " " + address.path()).isEqualTo(expected);
    }

    @Test
    void noTokenGoesToAServerThatOnlyLooksKnown() {
        assertThatThrownBy(
                        () -> of("https://me:secret@github.com.example.org/team/shop", "gitea=https://git.example.com"))
                .hasMessageContaining("cannot tell what kind of server github.com.example.org is")
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/srv/team/shop.git", "../team/shop", "file:///srv/team/shop.git"})
    void aFolderHasNoPullRequests(String url) {
        assertThatThrownBy(() -> of(url, "gitea")).hasMessageContaining("no repository on a server");
    }
}
