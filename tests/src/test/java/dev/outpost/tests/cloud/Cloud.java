package dev.outpost.tests.cloud;

import dev.outpost.catalog.Providers;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.support.Lab;
import dev.outpost.support.cloud.CloudStandIn;
import dev.outpost.support.cloud.DaytonaStandIn;
import dev.outpost.support.cloud.VercelStandIn;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The two hosted providers, with their stand-ins and the requests that matter to a test. */
public enum Cloud {
    VERCEL("POST .*/sandboxes", "POST .*/cmd", "POST .*/stdin", "GET .*/logs", "POST .*/fs/write", "POST .*/fs/read"),
    DAYTONA(
            "POST .*/sandbox",
            "POST .*/exec",
            "POST .*/input",
            "GET .*/logs",
            "POST .*/bulk-upload",
            "GET .*/files/download");

    public final String create;
    public final String start;
    public final String input;
    public final String logs;
    public final String upload;
    public final String download;

    Cloud(String create, String start, String input, String logs, String upload, String download) {
        this.create = create;
        this.start = start;
        this.input = input;
        this.logs = logs;
        this.upload = upload;
        this.download = download;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public CloudStandIn standIn() {
        Lab.image();
        return this == VERCEL ? VercelStandIn.start() : DaytonaStandIn.start();
    }

    /** The provider as the command line makes it from these settings. */
    public SandboxProvider provider(Map<String, ?> settings) {
        return Providers.create(word(), settings);
    }

    public SandboxProvider provider(CloudStandIn standIn, Map<String, ?> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("api-url", standIn.url().toString());
        return provider(settings);
    }
}
