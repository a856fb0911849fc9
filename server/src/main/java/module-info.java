/** An HTTP API and a web page for Outpost's runs. Start at {@link dev.outpost.server.Server}. */
@SuppressWarnings("requires-automatic")
module dev.outpost.server {
    requires transitive dev.outpost;
    requires io.javalin;
    requires jakarta.servlet;
    requires kotlin.stdlib;
    requires org.eclipse.jetty.server;
    requires org.eclipse.jetty.util;
    requires org.yaml.snakeyaml;
    requires tools.jackson.databind;

    exports dev.outpost.server;
}
