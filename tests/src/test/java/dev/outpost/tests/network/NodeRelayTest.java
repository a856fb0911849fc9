package dev.outpost.tests.network;

import dev.outpost.job.Job;
import org.junit.jupiter.api.Tag;

/** The same where the sandbox has no Perl. */
@Tag("full")
class NodeRelayTest extends GatewayUseTest {
    @Override
    Job.Builder job(String script) {
        return super.job(script).file(served.resolve("hello"), "/usr/bin/perl");
    }
}
