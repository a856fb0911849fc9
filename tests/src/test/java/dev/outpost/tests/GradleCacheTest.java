package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Cache;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.provider.Mount;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.support.FileServer;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.security.GeneralSecurityException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real Gradle, which reaches its repository over HTTPS through the gateway. */
@Tag("engine")
@Tag("full")
class GradleCacheTest extends ProjectScenario {
    @Test
    void gradleDownloadsNoJarTwice() throws IOException, GeneralSecurityException {
        try (FileServer mirror = FileServer.secure(Lab.projects("maven"), user.directory())) {
            write("settings.gradle", "");
            write(
                    "build.gradle",
                    "plugins { id 'java' }\nrepositories { maven { url = '" + mirror.url()
                            + "' } }\ndependencies { implementation 'org.postgresql:postgresql:42.7.15' }\n");
            write("src/main/java/App.java", "class App { org.postgresql.Driver driver; }");
            write(".gitignore", "build\n.gradle\n");
            commitAll();
            Job.Builder build = job(
                            Engine.DOCKER,
                            "export JAVA_TOOL_OPTIONS=\"$JAVA_TOOL_OPTIONS -Djavax.net.ssl.trustStore=$HOME/trusted -Djavax.net.ssl.trustStorePassword=secret\"; /gradle/bin/gradle --no-daemon -q compileJava")
                    .sandboxProvider(DockerSandboxProvider.builder()
                            .image(Lab.agentImage())
                            .mount(Mount.readOnly(Lab.projects("gradle").toRealPath(), "/gradle"))
                            .build())
                    .file(user.directory().resolve("keys.p12"), "~/trusted")
                    .egress(Egress.allow(mirror.authority()))
                    .cache(Cache.of("gradle"));

            run(build);
            assertThat(mirror.downloads).anyMatch(path -> path.endsWith("postgresql-42.7.15.jar"));
            mirror.downloads.clear();
            run(build);

            assertThat(mirror.downloads).noneMatch(path -> path.endsWith(".jar"));
        }
    }
}
