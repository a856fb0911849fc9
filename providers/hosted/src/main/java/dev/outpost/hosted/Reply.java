package dev.outpost.hosted;

import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A service's answer. Status 0 means that none came. */
public record Reply(int status, String body) {
    public boolean ok() {
        return status / 100 == 2;
    }

    /** Whether the request may or may not have taken effect. */
    public boolean uncertain() {
        return status == 0 || status >= 500 || status == 408;
    }

    /** Whether what the request was about has ended, or does not exist. */
    public boolean gone() {
        return status == 404 || status == 410;
    }

    /** Missing if the body is no JSON. */
    public JsonNode json() {
        try {
            return Service.JSON.readTree(body);
        } catch (JacksonException e) {
            return Service.JSON.missingNode();
        }
    }

    /** The service's own words. */
    public String reason() {
        JsonNode json = json();
        String words = json.at("/error/message")
                .asString(json.path("message").asString(json.path("error").asString(body)));
        return (status == 0 ? "" : "HTTP " + status + ": ")
                + words.substring(0, Math.min(words.length(), 500)).strip();
    }
}
