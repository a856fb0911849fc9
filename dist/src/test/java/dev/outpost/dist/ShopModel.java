package dev.outpost.dist;

import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;

/** The scripted model's answers to the briefs of the README and the guides, which are all about examples/shop. */
final class ShopModel {
    static final String TOKEN = "fake-token-for-the-scripted-model";

    private ShopModel() {}

    /** The agent that adds the discount codes first waits for the gate. */
    static ScriptedModel start(Gate discount) {
        return ScriptedModel.start(Step.say("I am a scripted model, and know only the briefs of the guides."))
                .forBrief(
                        "Add discount codes",
                        commit(
                                        "src/discount.js",
                                        "export const discount = (cents, code) => (code === \"WELCOME\" ? cents / 10 : 0);",
                                        "Add discount codes")
                                .heldBy(discount),
                        Step.say("The code WELCOME now takes 10% off."),
                        commit(
                                "src/discount.js",
                                "export const discount = (cents, code) => (code === \"WELCOME\" ? Math.floor(cents / 10) : 0);",
                                "Round the discount down"),
                        Step.say("The discount is now a whole number of cents."))
                .forBrief(
                        "cost of shipping",
                        commit(
                                "src/shipping.js",
                                "export const shipping = (cents) => (cents < 5000 ? 490 : 0);",
                                "Add shipping"),
                        Step.say("Shipping is free from 5000 cents."))
                .forBrief(
                        "sales tax",
                        commit(
                                "src/tax.js",
                                "export const tax = (cents) => Math.round(cents / 5);",
                                "Add the sales tax"),
                        Step.say("The tax is rounded to whole cents."))
                .forBrief(
                        "without a count",
                        Step.run(
                                "sed -i 's/item.count/(item.quantity ?? 1)/' src/cart.js && git commit -qam 'Default the count to one'"),
                        Step.say("An item without a count now counts once."),
                        Step.run("sed -i 's/quantity/count/' src/cart.js && git commit -qa --amend --no-edit"),
                        Step.say("I had used the wrong field. The tests pass now."));
    }

    private static Step commit(String file, String content, String subject) {
        return Step.run("echo '" + content + "' > " + file + " && git add src && git commit -qm '" + subject + "'");
    }

    /** As the README's set-up leaves it, but with the lab's image and a model that costs nothing. */
    static void logIn(Scratch user, ScriptedModel model) {
        user.environment().put("CLAUDE_CODE_OAUTH_TOKEN", TOKEN);
        user.environment().put("ANTHROPIC_BASE_URL", model.anthropicUrl().toString());
    }
}
