/**
 * Runs a coding agent in a sandbox and brings its commits back. Start at {@link dev.outpost.Outpost}.
 *
 * <p>Later releases remove nothing that is exported to all. They may add constants to any enum, and methods to an
 * interface that says "Outpost implements it". An interface that providers or agents implement gains only default methods.
 */
@SuppressWarnings("module") // The command line is compiled after this module.
module dev.outpost {
    requires transitive org.jspecify;
    requires com.networknt.schema;
    requires org.apache.commons.io;
    requires org.apache.httpcomponents.core5.httpcore5;
    requires tools.jackson.databind;

    exports dev.outpost;
    exports dev.outpost.agent;
    exports dev.outpost.agent.acp;
    exports dev.outpost.agent.claude;
    exports dev.outpost.agent.codex;
    exports dev.outpost.agent.shell;
    exports dev.outpost.event;
    exports dev.outpost.job;
    exports dev.outpost.provider;
    exports dev.outpost.provider.container;
    exports dev.outpost.provider.docker;
    exports dev.outpost.provider.firecracker;
    exports dev.outpost.provider.local;
    exports dev.outpost.provider.podman;
    exports dev.outpost.provider.shell;
    exports dev.outpost.result;
    exports dev.outpost.run;
    exports dev.outpost.image to
            dev.outpost.cli;
    exports dev.outpost.store to
            dev.outpost.cli;
    exports dev.outpost.io to
            dev.outpost.cli;

    opens dev.outpost.cache to
            tools.jackson.databind;
    opens dev.outpost.git to
            tools.jackson.databind;
    opens dev.outpost.store to
            tools.jackson.databind;
    opens dev.outpost.workspace to
            tools.jackson.databind;

    uses dev.outpost.agent.AgentFactory;
    uses dev.outpost.provider.SandboxProviderFactory;

    provides dev.outpost.agent.AgentFactory with
            dev.outpost.agent.factory.BuiltInAgent.Claude,
            dev.outpost.agent.factory.BuiltInAgent.CodexCli,
            dev.outpost.agent.factory.BuiltInAgent.Copilot,
            dev.outpost.agent.factory.BuiltInAgent.Gemini,
            dev.outpost.agent.factory.BuiltInAgent.Kimi,
            dev.outpost.agent.factory.BuiltInAgent.OpenCode;
    provides dev.outpost.provider.SandboxProviderFactory with
            dev.outpost.provider.container.ContainerProviderFactory.Docker,
            dev.outpost.provider.container.ContainerProviderFactory.Podman,
            dev.outpost.provider.firecracker.FirecrackerProviderFactory,
            dev.outpost.provider.local.LocalProviderFactory;
}
