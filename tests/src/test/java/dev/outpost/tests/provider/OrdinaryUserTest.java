package dev.outpost.tests.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.provider.Lease;
import dev.outpost.provider.Mount;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.support.AsUser;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The nested class runs only in a child JVM: Surefire leaves static ones alone. */
@Tag("engine")
@Tag("root")
class OrdinaryUserTest {

    @Test
    void dockerServesAUserWhomTheImageDoesNotKnow() {
        AsUser.uid501().test(UnknownUser.class);
    }

    static class UnknownUser {
        @TempDir
        Path home;

        @Test
        void hasAnAccountOwnsItsFilesAndReachesMountsUnderRoot() throws Exception {
            Path work = Files.createDirectory(home.resolve("caf\u00e9"));
            SandboxProvider provider = DockerSandboxProvider.builder()
                    .image(Lab.image())
                    .mount(Mount.writable(work, "/root/caf\u00e9"))
                    .build();
            Sandboxes sandboxes = new Sandboxes(home);
            try (Lease lease = sandboxes.acquire(provider)) {
                assertThat(Sandboxes.sh(lease, "touch /root/caf\u00e9/made; getent passwd 501; stat -c '%a %u:%g' ~"))
                        .isEqualTo("outpost:x:501:20::/outpost/home:/bin/sh\n700 501:20");
            }
            assertThat(Files.getAttribute(work.resolve("made"), "unix:uid")).isEqualTo(501);
        }

        @Test
        void isToldOfASocketThatItMayNotUse() throws IOException {
            Path socket = home.resolve("s");
            try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
                server.bind(UnixDomainSocketAddress.of(socket));
                Files.setPosixFilePermissions(socket, Set.of());
                Sandboxes sandboxes = new Sandboxes(home);
                sandboxes.environment.put("DOCKER_HOST", "unix://" + socket);
                assertThatThrownBy(() -> sandboxes.acquire(DockerSandboxProvider.create()))
                        .hasMessageStartingWith("You may not use Docker");
            }
        }
    }
}
