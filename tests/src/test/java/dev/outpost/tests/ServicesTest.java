package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.run.RunReport;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("engine")
class ServicesTest extends ServicesContract {
    @Test
    void aCrashWhileTheyStartLeavesNothingEither() {
        twoServices();
        // Compose goes on alone.
        Tripwire.before(
                user, "docker-compose", "*' create '*", "cat >$0.in; kill -9 $PPID; exec <$0.in >/dev/null 2>&1");
        new Cli(user)
                .inChild()
                .run(arguments("true", "--services=compose.yaml"))
                .expect(137);
        Await.until(
                "Compose has made a container", () -> companions().stream().anyMatch(name -> name.contains("-api-")));

        cli("recover", runs().list().get(0).id()).expect(0);
    }

    @Test
    void theyStopWithASandboxWhoseOwnerIsDead() {
        twoServices();
        try (Cli.Started started =
                new Cli(user).start(arguments("echo working; sleep 600", "--services=compose.yaml"))) {
            started.awaitErr("  working");
            started.signal("KILL");
        }
        String run = runs().list().get(0).id();
        user.sh("docker kill outpost-" + run);

        Await.until(
                "the services stop",
                () -> user.sh("docker ps -q --filter label=dev.outpost.companion=outpost-" + run)
                        .isEmpty());
        cli("recover", run).expect(0);
    }

    @Test
    void anEngineThatCannotDescribeThemDoesNotCountAsHealthy() {
        twoServices();
        Tripwire.before(user, "docker", "'container inspect '[0-9a-f]*", "echo out of order >&2; exit 1");

        assertThat(inSandbox("true", "--services=compose.yaml").expect(3).err())
                .contains("could not inspect the services");
    }

    @Test
    void aServiceThatFailsShowsItsLog() {
        write("compose.yaml", "services: {db: {image: POSTGRES_IMAGE, ports: ['5432:5432']}}");

        Cli.Outcome outcome = inSandbox("true", "--services=compose.yaml");

        assertThat(outcome.json().at("/error/message").asString())
                .contains("The service db exited with status 2", "POSTGRES_PASSWORD: is not set");
    }

    @Test
    void theFileGetsNothingOfTheHostUnlessTheUserSaysSo() {
        user.environment().put("HOST_SECRET", "of-the-host");
        FileTrees.write(user.home().resolve("private/values"), "OUTSIDE=of-the-home\n");
        write(
                "server.js",
                "require('http').createServer((q, r) => r.end(JSON.stringify([process.env, require('fs').readdirSync('/mnt'), require('fs').readdirSync('/app')]))).listen(80)");
        write(".gitignore", ".env\n");
        write(
                "more/compose.yaml",
                "services: {base: {image: NODE_IMAGE, env_file: [../.env, ../../home/private/values], cap_add: [SYS_ADMIN]}}");
        write("compose.yaml", """
            services:
              web:
                extends: {file: more/compose.yaml, service: base}
                command: node /app/server.js
                ports: [80]
                network_mode: host
                volumes: [".:/app", "~/private:/mnt/private"]
                environment: {A: "${HOST_SECRET:-none}", B: "${GIVEN}", C: "${ANTHROPIC_API_KEY:-no key}", HOST_SECRET: }
            """);
        commitAll();
        write(".env", "IGNORED=of-the-checkout\n");
        String[] flags = {
            "--services=compose.yaml", "--env=GIVEN=a \"$b\" \\c", "--env=ANTHROPIC_API_KEY=fake-model-key-12345"
        };

        Cli.Outcome wary = inSandbox("get http://localhost | tr a-z A-Z", flags);

        assertThat(lines(wary).get(0))
                .contains("\"A\":\"NONE\"", "\"B\":\"A \\\"$B\\\" \\\\C\"", "NO KEY", "SERVER.JS")
                .doesNotContain("OF-THE", "PRIVATE", ".ENV");
        assertThat(notes(wary))
                .contains(
                        "your variable HOST_SECRET",
                        "web's cap_add",
                        "web's network_mode",
                        "web's mount of " + user.home().resolve("private"),
                        "private/values",
                        ".env. Git ignores",
                        "--trust mounts");

        Cli.Outcome trusting = inSandbox(
                "get http://localhost | tr a-z A-Z",
                "--services=compose.yaml",
                "--trust=mounts",
                "--trust=variables",
                "--trust=privileges",
                "--copy=.env");

        assertThat(lines(trusting).get(0)).contains("OF-THE-HOST", "OF-THE-CHECKOUT", "[\"PRIVATE\"]");
        assertThat(notes(trusting)).doesNotContain("cap_add");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        include: [../home/other.yaml]                                    | lies outside
        include: [link.yaml]                                             | is a link
        include: ['${HOME}/other.yaml']                                  | without variables
        include: ['oci://registry.test/app']                             | plain relative path
        services: {a: {image: a, !!binary ZW52X2ZpbGU=: /etc/hostname}}  | has the tag
        services: {a: {build: ../home}}                                  | lies outside
        services: {a: {imgae: a}}                                        | imgae
        services: [                                                      | not valid YAML
        """)
    void aFileThatReachesOutsideOrIsWrongIsRefusedWithTheReason(String content, String reason) {
        FileTrees.write(user.home().resolve("other.yaml"), "services: {other: {image: of-the-home}}");
        user.sh("ln -s ../home/other.yaml link.yaml; touch ../home/Dockerfile");
        write("compose.yaml", content);

        assertThat(inSandbox("true", "--services=compose.yaml").expect(2).err())
                .contains(reason)
                .doesNotContain("of-the-home");
    }

    @Test
    void aServiceIsBuiltUnderItsOwnNameAndUnderAnEgressRuleOnlyIfTheUserAllowsIt() {
        write("web/server.js", SERVER);
        write("web/Dockerfile", "FROM NODE_IMAGE\nARG WORD\nENV SAYS=$WORD\nCOPY server.js /\nCMD node /server.js\n");
        write(
                "compose.yaml",
                "services: {web: {image: 'localhost/users-own:1', build: {context: web, args: {WORD: built}}, ports: ['9000:8000']}}");

        assertThat(inSandbox("true", "--services=compose.yaml", "--egress=deny-all")
                        .expect(2)
                        .err())
                .contains("--trust build-network");
        assertThat(lines(inSandbox(
                        "get http://127.0.0.1:9000",
                        "--services=compose.yaml",
                        "--egress=deny-all",
                        "--trust=build-network")))
                .containsExactly("built");
        assertThat(user.sh("docker images -q localhost/users-own")).isEmpty();
    }

    @Test
    void aLaterCheckGetsFreshServicesToo() {
        twoServices();
        String check = GET + "test \"$(get http://localhost:8080/count)\" = 1";
        String run = inSandbox(COMMIT, "--services=compose.yaml", "--review", "--verify", check)
                .expect(0)
                .json()
                .path("id")
                .asString();
        user.sh(commit("mine"));

        cli("land", run).expect(0);

        assertThat(runs().report(run).steps().get(0).checks()).hasSize(2).allMatch(RunReport.Check::passed);
    }
}
