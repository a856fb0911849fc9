package dev.outpost.tests.agent;

import dev.outpost.agent.Agent;
import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.ScriptedModel;

/** The six coding CLIs of the lab's agent image. */
enum RealCli {
    CLAUDE("ANTHROPIC_API_KEY"),
    CODEX("OPENAI_API_KEY"),
    COPILOT("COPILOT_PROVIDER_API_KEY"),
    GEMINI("GEMINI_API_KEY"),
    KIMI("KIMI_API_KEY"),
    OPENCODE("OPENAI_API_KEY");

    private final String keyVariable;

    RealCli(String keyVariable) {
        this.keyVariable = keyVariable;
    }

    /** A job that runs this CLI in Docker, against the model and with a fake key. */
    Job.Builder job(Scratch user, ScriptedModel model, Brief brief) {
        return Job.builder()
                .env(keyVariable, RealAgentTest.SECRET)
                .agent(agent(model))
                .brief(brief)
                .repository(user.repository())
                .sandboxProvider(
                        DockerSandboxProvider.builder().image(Lab.agentImage()).build());
    }

    private Agent agent(ScriptedModel model) {
        return switch (this) {
            case CLAUDE -> ClaudeCode.create().withBaseUrl(model.anthropicUrl());
            case CODEX -> Codex.create().withModel("scripted").withBaseUrl(model.openAiUrl());
            case COPILOT -> AcpAgent.copilot().withModel("scripted").withBaseUrl(model.openAiUrl());
            case GEMINI -> AcpAgent.gemini().withModel("gemini-2.5-pro").withBaseUrl(model.geminiUrl());
            case KIMI -> AcpAgent.kimi().withModel("scripted").withBaseUrl(model.openAiUrl());
            case OPENCODE -> AcpAgent.openCode().withModel("scripted").withBaseUrl(model.openAiUrl());
        };
    }
}
