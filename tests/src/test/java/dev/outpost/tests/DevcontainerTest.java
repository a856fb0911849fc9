package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.NpmRegistry;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engine")
class DevcontainerTest extends ProjectScenario {
    private static final String FILE = ".devcontainer/devcontainer.json";

    private void addFeature() {
        write(".devcontainer/greeter/devcontainer-feature.json", """
            {"id": "greeter", "version": "1.0.0", "options": {"word": {"type": "string", "default": "hi"}},
             "containerEnv": {"FROM_FEATURE": "yes"}, "capAdd": ["SYS_PTRACE"], "postCreateCommand": "echo feature >> /tmp/order"}
            """);
        write(
                ".devcontainer/greeter/install.sh",
                "#!/bin/sh\necho \"echo $WORD\" > /usr/local/bin/greet; chmod +x /usr/local/bin/greet\n");
    }

    @Test
    void anNpmProjectRunsFromItsDevcontainerWithALocalFeatureAndWhatInitWrote() {
        addFeature();
        write(
                ".devcontainer/Dockerfile",
                "FROM NODE_IMAGE\nARG TOOL\nRUN echo $TOOL > /home/node/.toolrc && chown node /home/node/.toolrc && chmod 600 /home/node/.toolrc\n");
        write(FILE, """
            // As an editor writes it.
            {"build": {"dockerfile": "Dockerfile", "args": {"TOOL": "configured"}}, "remoteUser": "node",
             "features": {"./greeter": {"word": "hello"}},
             "containerEnv": {"MODE": "test"}, "remoteEnv": {"PATH": "${containerEnv:PATH}:${containerWorkspaceFolder}/bin"},
             "onCreateCommand": "echo once > ~/created", "postCreateCommand": ["sh", "-c", "echo file >> /tmp/order"],
             "customizations": {"vscode": {"settings": {"a": "${env:X}"}}},}
            """);
        write(
                "package.json",
                "{\"name\": \"app\", \"dependencies\": {\"zod\": \"*\"}, \"scripts\": {\"test\": \"node -e 'require(`zod`)' && greet | grep hello\"}}"
                        .replace("zod", NpmCacheTest.PACKAGE));
        write(".gitignore", "node_modules\n");
        cli("init").expect(0);
        commitAll();
        String look =
                "echo $(greet; id -un; cat ~/.toolrc ~/created /tmp/order; echo $MODE $FROM_FEATURE ${PATH##*:}; ls /workspaces/repo/package.json) > seen; git add seen; git commit -qm Look";

        try (NpmRegistry registry = NpmRegistry.start();
                ScriptedModel model = ScriptedModel.start(Lab.hostAddress(), Step.run(look), Step.say("Done"))) {
            user.environment().put("ANTHROPIC_API_KEY", "fake-secret-4f1d0c7b92");
            String[] run = {
                "run",
                "--json",
                "--image",
                Lab.agentImage(),
                "--base-url",
                model.anthropicUrl().toString(),
                "--env",
                "npm_config_registry=" + registry.url(),
                "Look around."
            };
            Cli.Outcome first = cli(run).expect(0);

            assertThat(first.json().path("check").asString()).isEqualTo("passed");
            assertThat(user.sh("cat seen"))
                    .isEqualTo(
                            "hello node configured once feature file test yes /outpost/workspace/bin /workspaces/repo/package.json");
            assertThat(notes(first)).contains("capAdd SYS_PTRACE");
            assertThat(user.sh("git status --porcelain --ignored")).isEmpty();

            registry.withhold(path -> true);
            assertThat(cli(run).expect(0).err()).doesNotContain("Building", "Copying");
        }
    }

    @Test
    void theFileGetsNothingOfTheHostUnlessTheUserSaysSo() {
        user.environment().put("HOST_SECRET", "of-the-host-4f1d0c7b92");
        FileTrees.write(user.home().resolve("private/key"), "of-the-home");
        write(FILE, """
            {"image": "NODE_IMAGE", "initializeCommand": "touch ../initialized", "privileged": true, "runArgs": ["--hostname=chosen"],
             "mounts": ["source=${localEnv:HOME}/private,target=/mnt,type=bind,readonly"],
             "containerEnv": {"A": "${localEnv:HOST_SECRET:none}", "B": "${localEnv:GIVEN}", "GIVEN": "the file's"}}
            """);
        String look = "echo $A $B $GIVEN $(ls /mnt) $(grep -c chosen /etc/hostname)";

        Cli.Outcome wary = inSandbox(look, "--devcontainer", "--env=GIVEN=given");

        assertThat(lines(wary)).containsExactly("none given given 0");
        assertThat(notes(wary))
                .contains(
                        "initializeCommand",
                        "privileged",
                        "runArgs",
                        "your variable HOST_SECRET",
                        user.home() + "/private");
        assertThat(user.directory().resolve("initialized")).doesNotExist();

        write("outpost.toml", "trust = ['mounts']");
        assertThat(inSandbox(look, "--devcontainer").expect(2).err()).contains("may not set 'trust'");
        user.sh("rm outpost.toml");
        settings("trust = ['mounts', 'variables', 'run-args', 'initialize-command']");

        assertThat(lines(inSandbox(look, "--devcontainer", "--env=GIVEN=given")))
                .containsExactly("*** given given key 1");
        assertThat(user.directory().resolve("initialized")).exists();
        assertThat(notes(
                        inSandbox("true", "--devcontainer", "--egress=deny-all").expect(0)))
                .contains("runArgs. That could get around the egress rule.");
    }

    @Test
    void inTheComposeFormTheSandboxIsOneServiceAndTheOthersStart() {
        write(".devcontainer/compose.yaml", """
            services:
              app:
                image: NODE_IMAGE
                command: sleep infinity
                volumes: ["../..:/workspaces:cached", "/var/run/docker.sock:/var/run/docker.sock"]
                environment: {DATABASE: db}
                network_mode: service:db
              db: {image: POSTGRES_IMAGE, environment: {POSTGRES_PASSWORD: test}}
              unwanted: {image: not-there}
            """);
        write(FILE, "{\"dockerComposeFile\": \"compose.yaml\", \"service\": \"app\", \"runServices\": [\"db\"]}");
        String ask =
                "ask() { node -e 'const s = net.connect(5432, process.argv[1]); s.write(Buffer.from(`0000000804d2162f`, `hex`)); s.on(`data`, d => (console.log(`${d}`), s.destroy()))' $1; }; ";

        Cli.Outcome outcome =
                inSandbox(ask + "ask $DATABASE; ask localhost; test ! -e /var/run/docker.sock", "--devcontainer");

        assertThat(lines(outcome)).containsExactly("N", "N");
        assertThat(notes(outcome)).contains("docker.sock").doesNotContain("/workspaces");
    }

    @Test
    void aBuildSeesNoIgnoredFileAndIsRefusedUnderAnEgressRuleUntilItIsThere() {
        write(".gitignore", "secret\n");
        write("secret", "mine");
        write(".devcontainer/Dockerfile", "FROM NODE_IMAGE\nCOPY . /context\n");
        write(FILE, "{\"build\": {\"dockerfile\": \"Dockerfile\", \"context\": \"..\"}}");

        assertThat(inSandbox("true", "--devcontainer", "--egress=deny-all")
                        .expect(2)
                        .err())
                .contains("--trust build-network");
        assertThat(lines(inSandbox("ls /context", "--devcontainer"))).containsExactly("README.md");
        inSandbox("true", "--devcontainer", "--egress=deny-all").expect(0);

        write(FILE, "{\"build\": {\"dockerfile\": \"Dockerfile\", \"context\": \"../..\"}}");
        assertThat(inSandbox("true", "--devcontainer").expect(2).err()).contains("lies outside");
    }

    @Tag("full")
    @Test
    void rootlessPodmanBuildsOneToo() {
        engine = "podman";
        addFeature();
        write(FILE, "{\"image\": \"" + Lab.image() + "\", \"features\": {\"./greeter\": {}}}");

        assertThat(lines(cli(
                        "run",
                        "--json",
                        "--sandbox=podman",
                        "--devcontainer",
                        "--image",
                        Lab.agentImage(),
                        "--command=greet; codex --version | cut -d ' ' -f 1")))
                .containsExactly("hi", "codex-cli");
    }
}
