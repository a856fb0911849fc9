package dev.outpost.agent.login;

import dev.outpost.agent.adapter.BaseUrl;
import dev.outpost.io.Json;
import dev.outpost.provider.Host;
import dev.outpost.provider.http.HostHttp;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A vendor's OAuth token endpoint, reached through the host's proxy. */
public record TokenService(Host host, URI url) {

    /** The service's answer, or none if it rejects the refresh token. No failure quotes a body, which may hold a token. */
    Optional<JsonNode> exchange(JsonNode grant) {
        HttpResponse<String> response = post(grant);
        int status = response.statusCode();
        if (status == 400 || status == 401) {
            return Optional.empty();
        }
        return Optional.of(Json.parseObject(response.body())
                .filter(answer -> status == 200
                        && !answer.path("access_token").asString("").isBlank())
                .orElseThrow(() -> unavailable("it answered HTTP " + status + " without a token")));
    }

    private HttpResponse<String> post(JsonNode grant) {
        try {
            return new HostHttp(host).send(url, "POST", grant, Map.of());
        } catch (IOException e) {
            throw unavailable(e.toString());
        } catch (OutpostException e) {
            throw e.code() == ErrorCode.UNSUPPORTED
                    ? e.withFurtherRemedy("Or start the agent's CLI once on this machine, which refreshes its login.")
                    : e;
        }
    }

    private OutpostException unavailable(String reason) {
        return new OutpostException(
                ErrorCode.MODEL_UNAVAILABLE,
                "The login could not be refreshed at " + url.getHost() + ": " + reason + ".",
                "Try again later, or start the agent's CLI once on this machine, which refreshes it.");
    }

    /** The vendor's address, unless this variable of the host's names another. */
    public static TokenService of(Host host, String variable, String vendor) {
        return new TokenService(
                host, BaseUrl.parse(variable, host.variable(variable).orElse(vendor)));
    }
}
