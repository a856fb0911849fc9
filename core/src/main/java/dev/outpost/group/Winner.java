package dev.outpost.group;

import dev.outpost.landing.Landing;
import dev.outpost.landing.Leftovers;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.recorded.TakeOver;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.function.UnaryOperator;

/** The run that has won a speculation. It has passed the gates, and its sandbox is gone. */
record Winner(Dispatch dispatch, String id) {
    /** Returns false if the branch has moved so that the merge needs a check, or has a conflict. */
    boolean landIfChecked() {
        return new TakeOver(dispatch.host()).of(id, event -> {}, (run, cancellation) -> {
            try {
                if (run.record().landing().landed() == null) {
                    Recovery.recallSecrets(run);
                    Landing landing = Landing.afterTurn(run, dispatch.features().recordedGates(run), cancellation);
                    landing.admit();
                    landing.land();
                    new Leftovers(run).settle();
                    run.update(UnaryOperator.identity());
                    run.announceEnd();
                }
                return true;
            } catch (OutpostException e) {
                run.update(record -> record.landingStopped(null));
                if (e.code() == ErrorCode.UNCHECKED || e.code() == ErrorCode.CONFLICT) {
                    return false;
                }
                throw e;
            }
        });
    }

    void hold() {
        new TakeOver(dispatch.host()).of(id, event -> {}, (run, cancellation) -> {
            run.update(record -> record.awaitsLanding() && !record.isPushed() ? record.held() : record);
            return true;
        });
    }
}
