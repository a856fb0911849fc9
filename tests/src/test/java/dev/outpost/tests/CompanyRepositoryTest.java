package dev.outpost.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.outpost.io.FileTrees;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.result.Result;
import dev.outpost.support.Lab;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engine")
class CompanyRepositoryTest extends Scenario {
    private static final String PARENT =
            "<groupId>company</groupId><artifactId>parent</artifactId><version>1</version>";

    @Test
    void mavenBuildsWithASuppliedLoginAndCertificateAuthority() throws Exception {
        String address = Lab.hostAddress();
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool") + " -storepass changeit -alias company";
        user.sh("cd ..; " + keytool + " -genkeypair -keyalg EC -dname CN=company -ext san=ip:" + address
                + " -keystore server.p12; " + keytool + " -exportcert -keystore server.p12 | " + keytool
                + " -importcert -noprompt -keystore trust.p12");
        HttpsServer server = serve(address);
        try {
            FileTrees.write(user.directory().resolve("settings.xml"), """
                    <settings>
                      <servers><server><id>company</id><username>builder</username><password>letmein</password></server></servers>
                      <mirrors><mirror><id>company</id><mirrorOf>*</mirrorOf><url>https://%s:%d/</url></mirror></mirrors>
                    </settings>
                    """.formatted(
                            address, server.getAddress().getPort()));
            FileTrees.write(
                    user.repository().resolve("pom.xml"),
                    pom("<parent>" + PARENT + "</parent><artifactId>app</artifactId>"));
            user.sh("git add .; git commit -qm pom");

            Result result = run(
                    job(Engine.DOCKER, "mvn -B validate >&2; ls ~/.m2/repository/company/parent/1")
                            .sandboxProvider(DockerSandboxProvider.builder()
                                    .image(Lab.agentImage())
                                    .build())
                            .file(user.directory().resolve("settings.xml"), "~/.m2/settings.xml")
                            .file(user.directory().resolve("trust.p12"), "~/trust.p12")
                            .setup(
                                    "echo \"MAVEN_OPTS='-Djavax.net.ssl.trustStore=$HOME/trust.p12 -Djavax.net.ssl.trustStorePassword=changeit'\" > ~/.mavenrc"));

            assertThat(result.text()).contains("parent-1.pom");
        } finally {
            server.stop(0);
        }
    }

    private HttpsServer serve(String address) throws Exception {
        char[] password = "changeit".toCharArray();
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(user.directory().resolve("server.p12").toFile(), password), password);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getByName(address), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", exchange -> {
                    byte[] body = pom(PARENT + "<packaging>pom</packaging>").getBytes(UTF_8);
                    exchange.sendResponseHeaders(
                            exchange.getRequestURI().getPath().endsWith(".pom") ? 200 : 404, body.length);
                    exchange.getResponseBody().write(body);
                    exchange.close();
                })
                .setAuthenticator(new BasicAuthenticator("company") {
                    @Override
                    public boolean checkCredentials(String name, String secret) {
                        return name.equals("builder") && secret.equals("letmein");
                    }
                });
        server.start();
        return server;
    }

    private static String pom(String content) {
        return "<project><modelVersion>4.0.0</modelVersion>" + content + "</project>";
    }
}
