/** Tests for a provider, and a scripted model for tests of an agent. */
module dev.outpost.testkit {
    requires transitive dev.outpost;
    requires transitive org.junit.jupiter.api;
    requires jdk.httpserver;
    requires org.assertj.core;
    requires tools.jackson.databind;

    exports dev.outpost.testkit;
    exports dev.outpost.testkit.model;

    opens dev.outpost.testkit to
            org.junit.platform.commons;

    uses dev.outpost.provider.SandboxProviderFactory;
}
