package dev.outpost.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NPM_TOKEN     | npm_abcdefgh
            DB_PASSWORD   | hunter2!
            apiKey        | correct horse battery
            ANYTHING      | 4f8Zk29xQp71LmB3
            DATABASE_URL  | postgres://shop:postgres@db/shop
            WEBHOOK       | https://hooks.example.com/services/T0a1B2c3D4e5F6g7H8
            AWS_SECRET    | /JalrXUtnFEMI/K7MDENG/bPxRfiCYzEXAMPLEKEY
            """)
    void aSecretIsKnownByItsNameOrItsLook(String name, String value) {
        assertThat(SecretValues.telltales(name, value)).contains(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NODE_ENV      | production
            PORT          | 54321
            VERSION       | 3.2.1-rc2
            MAVEN_OPTS    | -Xmx512m -Dfile.encoding=UTF-8
            API_URL       | https://api.example.com/v2
            AUTH_ENABLED  | false
            KEY_FILE      | /etc/ssl/private/server.key
            AUTHOR        | Outpost
            TZ            | Europe/Berlin
            """)
    void anOrdinarySettingIsNone(String name, String value) {
        assertThat(SecretValues.telltales(name, value)).isEmpty();
    }

    @Test
    void aPasswordThatIsAnOrdinaryWordCountsOnlyBesideItsName() {
        assertThat(SecretValues.telltales("DB_PASSWORD", "postgres")).containsExactly("DB_PASSWORD=postgres");
    }

    @Test
    void eachLineOfAKeyCountsButNotItsFrame() {
        String key = "-----BEGIN KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmU\n-----END KEY-----\n";

        assertThat(SecretValues.telltales("", key)).containsExactly("b3BlbnNzaC1rZXktdjEAAAAABG5vbmU");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .env          | export ANY='s3cr3t value'                       | ANY=s3cr3t value
            .npmrc        | //registry.example.com/:_authToken=s3cr3t       | _authToken=s3cr3t
            settings.xml  | <id>corp</id><password>s3cr3t</password>        | password=s3cr3t
            config.json   | {"user": "me", "apiKey": "s3cr3t"}              | apiKey=s3cr3t
            app.yml       | token: s3cr3t                                   | token=s3cr3t
            """)
    void theSecretsOfCommonFilesAreFound(String file, String text, String expected) {
        List<String> found = new ArrayList<>();

        SecretValues.inFile(file, text, (name, value) -> found.add(name + "=" + value));

        assertThat(found).containsExactly(expected);
    }
}
