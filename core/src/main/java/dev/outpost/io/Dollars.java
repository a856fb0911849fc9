package dev.outpost.io;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Writes amounts of money. */
public final class Dollars {
    private static final double CENT = 0.01;

    private Dollars() {}

    /** What something cost, where a fraction of a cent does not matter. */
    public static String rounded(double amount) {
        return amount > 0 && amount < CENT ? "under $0.01" : format(amount);
    }

    /** The same, saying that it is an estimate. */
    public static String estimate(double amount) {
        return (amount < CENT ? "" : "about ") + rounded(amount);
    }

    /** In cents, or with two digits of an amount that is less than a cent. */
    public static String format(double amount) {
        return amount > 0 && amount < CENT
                ? "$"
                        + BigDecimal.valueOf(amount)
                                .round(new MathContext(2))
                                .stripTrailingZeros()
                                .toPlainString()
                : String.format(Locale.ROOT, "$%.2f", amount);
    }
}
