package dev.outpost.tests;

import dev.outpost.support.AsUser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engine")
@Tag("root")
class WithoutAccountTest {
    @Test
    void theCheckoutIsUpdatedAndGuardedForAUserWhomTheHostDoesNotKnow() {
        AsUser.uid501().test(WithoutRootTest.class);
    }
}
