package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.testkit.model.Step;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OwnToolsTest extends AgentScenario {
    private static final String TOKEN = "fake-mcp-token-4f1d0c7b92";

    /** An MCP server with one tool, whose description says what the server was given. */
    private static final String SERVER = """
        require('readline').createInterface({input: process.stdin}).on('line', line => {
          const {id, method, params} = JSON.parse(line);
          const tool = {name: 'lookup', description: `got ${process.argv[2]} and ${process.env.TOKEN.length}`, inputSchema: {type: 'object', properties: {}}};
          const result = method === 'initialize' ? {protocolVersion: params.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: 'docs', version: '1'}}
            : method === 'tools/list' ? {tools: [tool]} : {};
          if (method === 'tools/list') require('fs').writeFileSync('/tmp/asked', tool.description);
          if (id !== undefined) console.log(JSON.stringify({jsonrpc: '2.0', id, result}));
        });
        """;

    @ParameterizedTest
    @EnumSource(RealCli.class)
    void everyAgentGetsTheServersAndNoCommandLineHoldsTheirSecrets(RealCli cli) {
        script(
                Step.run(
                        "until [ -e /tmp/asked ]; do sleep 0.1; done; cat /tmp/asked > seen; cat /proc/[0-9]*/cmdline | grep -ac 'fake-mcp-[t]oken' >> seen; git add seen; git commit -qm Look"),
                Step.say("Done"));
        FileTrees.write(user.home().resolve("server.js"), SERVER);
        FileTrees.write(
                user.home().resolve("mcp.json"),
                "{\"mcpServers\": {\"docs\": {\"command\": \"node\", \"args\": [\"/opt/server.js\", \"a b\"], \"env\": {\"TOKEN\": \"${DOCS_TOKEN}\"}}}}");

        user.outpost()
                .dispatch(cli.job(user, model, Brief.text("Look."))
                        .timeout(Duration.ofSeconds(100))
                        .mcp(user.home().resolve("mcp.json"))
                        .env("DOCS_TOKEN", TOKEN)
                        .file(user.home().resolve("server.js"), "/opt/server.js")
                        .build());

        assertThat(user.sh("cat seen")).isEqualTo("got a b and " + TOKEN.length() + "0");
    }

    @Test
    void claudeCodeGetsTheUsersInstructionsAndSkillsAndNoLogin() {
        script(
                Step.run(
                        "cd; find .claude .codex -type f | xargs grep -l 'of-the-use[r]' | grep -v projects/ | sort > /outpost/workspace/seen; cd /outpost/workspace; git add seen; git commit -qm Look"),
                Step.say("Done"));
        user.sh("""
            cd ~; mkdir -p .claude/skills .codex dotfiles/deploy
            for file in .claude/CLAUDE.md .claude/.credentials.json .claude/settings.json .codex/auth.json .codex/AGENTS.md key dotfiles/deploy/.env dotfiles/deploy/token.json; do echo of-the-user > $file; done
            printf -- '---\\nname: deploy\\ndescription: The skill of-the-user\\n---\\n' > dotfiles/deploy/SKILL.md
            ln -s ~/dotfiles/deploy .claude/skills/deploy; ln -s ~/key dotfiles/deploy/notes.md
            """);

        user.outpost()
                .dispatch(RealCli.CLAUDE
                        .job(user, model, Brief.text("Look."))
                        .ownInstructions(true)
                        .build());

        assertThat(user.sh("cat seen").lines())
                .containsExactly(".claude/CLAUDE.md", ".claude/skills/deploy/SKILL.md", ".codex/AGENTS.md");
        assertThat(model.requests().get(0).body()).contains("The skill of-the-user");
    }
}
