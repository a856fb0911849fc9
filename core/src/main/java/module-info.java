/**
 * Runs a coding agent in a sandbox and brings its commits back. Start at {@link dev.outpost.Outpost}.
 *
 * <p>A program that follows the manual keeps working in later releases. They may add constants to any enum, and methods to
 * an interface that says "Outpost implements it". An interface that providers implement gains only default methods.
 */
@SuppressWarnings("module") // The modules that get qualified exports are compiled after this one.
module dev.outpost {
    requires transitive org.jspecify;
    requires java.net.http;
    requires com.networknt.schema;
    requires org.apache.commons.compress;
    requires org.apache.commons.io;
    requires org.apache.httpcomponents.core5.httpcore5;
    requires org.yaml.snakeyaml;
    requires tools.jackson.databind;
    requires tools.jackson.dataformat.toml;

    exports dev.outpost;
    exports dev.outpost.agent;
    exports dev.outpost.agent.acp;
    exports dev.outpost.agent.claude;
    exports dev.outpost.agent.codex;
    exports dev.outpost.agent.shell;
    exports dev.outpost.event;
    exports dev.outpost.job;
    exports dev.outpost.provider;
    exports dev.outpost.provider.bubblewrap;
    exports dev.outpost.provider.container;
    exports dev.outpost.provider.docker;
    exports dev.outpost.provider.firecracker;
    exports dev.outpost.provider.local;
    exports dev.outpost.provider.podman;
    exports dev.outpost.provider.shell;
    exports dev.outpost.result;
    exports dev.outpost.run;
    exports dev.outpost.provider.http to
            dev.outpost.hosted;
    exports dev.outpost.catalog to
            dev.outpost.cli;
    exports dev.outpost.document to
            dev.outpost.cli;
    exports dev.outpost.image to
            dev.outpost.cli;
    exports dev.outpost.json to
            dev.outpost.cli;
    exports dev.outpost.settings to
            dev.outpost.cli;
    exports dev.outpost.store to
            dev.outpost.cli;
    exports dev.outpost.io to
            dev.outpost.cli;

    opens dev.outpost.cache to
            tools.jackson.databind;
    opens dev.outpost.git to
            tools.jackson.databind;
    opens dev.outpost.json to
            tools.jackson.databind;
    opens dev.outpost.policy to
            tools.jackson.databind;
    opens dev.outpost.state to
            tools.jackson.databind;
    opens dev.outpost.store to
            tools.jackson.databind;
    opens dev.outpost.workspace to
            tools.jackson.databind;

    uses dev.outpost.provider.SandboxProviderFactory;

    provides dev.outpost.provider.SandboxProviderFactory with
            dev.outpost.provider.bubblewrap.BubblewrapProviderFactory,
            dev.outpost.provider.container.ContainerProviderFactory.Docker,
            dev.outpost.provider.container.ContainerProviderFactory.Podman,
            dev.outpost.provider.firecracker.FirecrackerProviderFactory,
            dev.outpost.provider.local.LocalProviderFactory;
}
