package dev.outpost.io;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DollarsTest {
    @ParameterizedTest
    @CsvSource({"0, $0.00", "0.0004, under $0.01", "0.0099, under $0.01", "0.01, about $0.01", "12.345678, about $12.35"
    })
    void aCostIsNeverRoundedToNothing(double amount, String words) {
        assertThat(Dollars.estimate(amount)).isEqualTo(words);
    }
}
