package dev.outpost.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.io.AddressRange;
import dev.outpost.provider.Destination;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects or asks a name server. */
class RulesTest {
    private final List<String> lookups = new ArrayList<>();

    private List<String> check(String rules, String target, String... answers) throws Exception {
        Rules.Resolver resolver = name -> {
            lookups.add(name);
            return Stream.of(answers)
                    .map(answer -> AddressRange.of(answer + "/0").first())
                    .toArray(InetAddress[]::new);
        };
        return new Rules(Stream.of(rules.split(" ")).map(Destination::parse).toList(), resolver)
                .check(Target.parse(target, 443)).stream()
                        .map(InetAddress::getHostAddress)
                        .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1",
                "10.1.2.3",
                "172.31.0.1",
                "192.168.0.1",
                "100.64.0.1",
                "::1",
                "fd00::1",
                "::ffff:10.0.0.1",
                "64:ff9b::a00:1",
                "2002:a00:1::"
            })
    void aPrivateAddressNeedsAnExactName(String address) throws Exception {
        assertThatThrownBy(() -> check("*.corp.test", "repo.corp.test", address))
                .hasMessageContaining("private address")
                .hasMessageEndingWith("--allow repo.corp.test:443");
        assertThat(check("*.corp.test repo.corp.test", "repo.corp.test", address))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"169.254.7.7", "[fe80::7]", "[::ffff:169.254.7.7]", "[64:ff9b::a9fe:707]", "0.0.0.0", "[::]"})
    void noRuleAllowsALinkLocalOrUnspecifiedAddress(String address) {
        String everything = "repo.test *.test 0.0.0.0/0 ::/0";
        assertThatThrownBy(() -> check(everything, "repo.test", address)).hasMessageEndingWith("No rule can allow it.");
        assertThatThrownBy(() -> check(everything, address)).hasMessageEndingWith("No rule can allow it.");
    }

    @Test
    void aNameIsResolvedOnceAndOnlyItsPermittedAddressesAreUsed() throws Exception {
        assertThat(check("*.test 10.9.0.0/16", "A.b.TEST.:80", "10.0.0.1", "203.0.113.9", "169.254.7.7", "10.9.0.1"))
                .containsExactly("203.0.113.9", "10.9.0.1");
        assertThat(lookups).containsExactly("a.b.test");
    }

    @ParameterizedTest
    @CsvSource({
        "a.test, b.test:443", "a.test, b.a.test:443", "a.test:80, a.test:443", "*.a.test, a.test:443",
        "*.a.test, ba.test:443", "10.0.0.0/8, a.test:443", "10.0.0.0/8, 11.0.0.1:443", "10.0.0.7:80, 10.0.0.7:81",
        "0.0.0.0/0, 127.0.0.1:80", "0.0.0.0/0, 2130706433:80", "0.0.0.0/0, 0x7f.1:80", "a.test, a.test:0"
    })
    void whatIsNotListedIsRefusedWithoutALookup(String rule, String target) {
        assertThatThrownBy(() -> check(rule, target, "10.0.0.1"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(target);
        assertThat(lookups).isEmpty();
    }

    @Test
    void aListedAddressIsAllowed() throws Exception {
        assertThat(check("10.0.0.0/9", "10.127.0.1")).containsExactly("10.127.0.1");
        assertThat(check("[::1]:80", "[::1]:80")).containsExactly("0:0:0:0:0:0:0:1");
    }
}
