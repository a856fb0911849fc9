package dev.outpost.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.run.CallerAccess;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.node.ObjectNode;

/** Serves the OpenAPI description, with the job's keys as this installation declares them. */
record Description(CallerAccess access) implements Handler {
    @Override
    public void handle(Context request) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(1000);
        Object tree =
                new Yaml(options).load(new String(Page.resource("openapi.yaml").orElseThrow(), UTF_8));
        ObjectNode description = Replies.JSON.valueToTree(tree);
        description
                .withObject("/components/schemas")
                .set("Job", ((ObjectNode) Replies.JSON.readTree(access.jobSchema())).without("$schema"));
        Replies.send(request, description);
    }
}
