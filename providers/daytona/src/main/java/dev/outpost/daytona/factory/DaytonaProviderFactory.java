package dev.outpost.daytona.factory;

import dev.outpost.daytona.DaytonaSandboxProvider;
import dev.outpost.hosted.Connection;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import java.net.URI;

/** Makes the provider named {@code daytona} from its settings. */
public final class DaytonaProviderFactory implements SandboxProviderFactory {
    @Override
    public String name() {
        return "daytona";
    }

    @Override
    public String purpose() {
        return "work off the host, on a disk that outlives a crash";
    }

    @Override
    public String preparation() {
        return "artifact, API key";
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        Connection connection = Connection.read(settings);
        DaytonaSandboxProvider.Builder builder = DaytonaSandboxProvider.builder()
                .requestTimeout(connection.patience())
                .renewal(connection.window());
        connection.apiUrl().map(URI::create).ifPresent(builder::apiUrl);
        settings.refuseBoth("image", "snapshot");
        settings.text("image").ifPresent(builder::image);
        settings.text("snapshot").ifPresent(builder::snapshot);
        settings.integer("cpus").ifPresent(builder::cpus);
        settings.text("memory").ifPresent(builder::memory);
        settings.text("disk").ifPresent(builder::disk);
        settings.text("region").ifPresent(builder::region);
        return builder.build();
    }
}
