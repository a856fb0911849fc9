package dev.outpost.forge;

import dev.outpost.io.Json;
import dev.outpost.provider.Host;
import dev.outpost.provider.http.HostHttp;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Gitea's API, with the token in {@code GITEA_TOKEN}. */
final class GiteaApi implements ForgeApi {
    private final Host host;
    private final URI site;
    private final String token;

    GiteaApi(Host host, URI site) {
        this.host = host;
        this.site = site;
        token = host.variable("GITEA_TOKEN")
                .map(String::strip)
                .filter(value -> value.matches("\\p{Graph}+"))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.CREDENTIAL_MISSING,
                        "A pull request on " + site + " needs a token in GITEA_TOKEN.",
                        "Make one that may write repositories, at " + site
                                + "/user/settings/applications, and export it."));
    }

    @Override
    public JsonNode call(String method, String path, @Nullable JsonNode body) {
        HttpResponse<String> response;
        try {
            response = new HostHttp(host)
                    .send(
                            URI.create(site + "/api/v1/" + path),
                            method,
                            body,
                            Map.of("Authorization", "token " + token));
        } catch (IOException e) {
            throw ForgeApi.failure(site + " could not be reached: " + e + ".", "Check that it is up.");
        }
        int status = response.statusCode();
        if (status / 100 != 2) {
            String reason = Json.parseObject(response.body())
                    .map(json -> ": " + json.path("message").asString(""))
                    .orElse("");
            throw ForgeApi.failure(
                    site + " answered HTTP " + status + reason.replace(token, "***") + ".",
                    status == 401 || status == 403
                            ? "Check that GITEA_TOKEN may write this repository."
                            : "Check that the repository and the pull request's base are there.");
        }
        return ForgeApi.answer(site.toString(), response.body());
    }
}
