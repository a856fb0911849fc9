package dev.outpost.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Cache;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.run.Caches;
import dev.outpost.run.Run;
import dev.outpost.support.FileServer;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("engine")
class MavenCacheTest extends Scenario {
    private final AtomicInteger downloads = new AtomicInteger();
    private volatile boolean published = true;

    @AfterEach
    void clearCaches() {
        Caches caches = user.outpost().caches();
        caches.list().forEach(caches::clear);
    }

    Job.Builder inSandbox(Job.Builder job, RepositoryMode mode) {
        return job.sandboxProvider(DockerSandboxProvider.builder()
                .image(Lab.agentImage())
                .repositoryMode(mode)
                .build());
    }

    /** A Maven repository in which each of 30 POMs has the one before as its parent. */
    private HttpServer serve() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName(Lab.hostAddress()), 0), 0);
        server.createContext("/", exchange -> {
            downloads.incrementAndGet();
            String path = exchange.getRequestURI().getPath();
            byte[] body = pom(Integer.parseInt(path.split("/")[3])).getBytes(UTF_8);
            exchange.sendResponseHeaders(published && path.endsWith(".pom") ? 200 : 404, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        FileTrees.write(
                user.directory().resolve("settings.xml"),
                "<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>http://%s:%d/</url></mirror></mirrors></settings>"
                        .formatted(Lab.hostAddress(), server.getAddress().getPort()));
        FileTrees.write(user.repository().resolve("pom.xml"), pom(31));
        user.sh("git add .; git commit -qm pom");
        return server;
    }

    private static String pom(int version) {
        String name = "<groupId>own</groupId><artifactId>link%1$d</artifactId><version>%1$d</version>";
        return "<project><modelVersion>4.0.0</modelVersion>" + name.formatted(version) + "<packaging>pom</packaging>"
                + (version > 1 ? "<parent>" + name.formatted(version - 1) + "</parent>" : "") + "</project>";
    }

    private Job.Builder maven(RepositoryMode mode) {
        return inSandbox(job(Engine.DOCKER, "mvn -B -q validate >&2"), mode)
                .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
                .file(user.directory().resolve("settings.xml"), "~/.m2/settings.xml")
                .cache(Cache.of("maven"));
    }

    @ParameterizedTest
    @EnumSource(RepositoryMode.class)
    void mavenAsksAgainForWhatWasNotFoundAndDownloadsNothingTwice(RepositoryMode mode) throws IOException {
        HttpServer server = serve();
        try {
            published = false;
            run(maven(mode).agent(ShellCommand.of("! mvn -B -q validate && find ~/.m2 | grep lastUpdated")));
            published = true;
            run(maven(mode));
            assertThat(downloads.getAndSet(0)).isGreaterThanOrEqualTo(30);
            run(maven(mode));
            assertThat(downloads).hasValue(0);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void mavenAndCurlSpeakHttpsThroughTheGateway() throws IOException, GeneralSecurityException {
        Path served = user.directory().resolve("served");
        FileTrees.write(served.resolve("own/link1/1/link1-1.pom"), pom(1));
        FileTrees.write(user.repository().resolve("pom.xml"), pom(2));
        try (FileServer mirror = FileServer.secure(served, user.repository())) {
            FileTrees.write(
                    user.directory().resolve("settings.xml"),
                    "<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>" + mirror.url()
                            + "</url></mirror></mirrors></settings>");
            user.sh("git add .; git commit -qm pom");
            Job.Builder job = maven(RepositoryMode.MOUNTED)
                    .env("MAVEN_OPTS", "-Djavax.net.ssl.trustStore=keys.p12 -Djavax.net.ssl.trustStorePassword=secret")
                    .agent(ShellCommand.of("mvn -B -q validate >&2 && curl -fsS --cacert certificate.pem "
                            + mirror.url() + "/own/link1/1/link1-1.pom"));

            failure(ErrorCode.AGENT_FAILED, job.egress(Egress.allow("other.test")));
            assertThat(mirror.requests).isEmpty();
            assertThat(run(job.egress(Egress.allow(mirror.authority()))).text()).isEqualTo(pom(1));
        }
    }

    @Tag("full")
    @Test
    void fourColdBuildsAtOnceLeaveASoundCache() throws IOException {
        HttpServer server = serve();
        try {
            Stream.of(RepositoryMode.MOUNTED, RepositoryMode.MOUNTED, RepositoryMode.ISOLATED, RepositoryMode.ISOLATED)
                    .map(mode -> user.outpost().start(maven(mode).build()))
                    .toList()
                    .forEach(Run::await);
        } finally {
            server.stop(0);
        }

        assertThat(run(maven(RepositoryMode.MOUNTED)
                                .agent(ShellCommand.of("mvn -B -q -o validate && find ~/.m2 -name '*.pom' | wc -l")))
                        .text())
                .endsWith("30");
    }
}
