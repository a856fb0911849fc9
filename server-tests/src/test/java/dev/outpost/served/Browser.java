package dev.outpost.served;

import dev.outpost.io.Program;
import dev.outpost.support.Await;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** Real Chromium, with a profile of its own. */
final class Browser implements AutoCloseable {
    final ChromeDriver driver;

    Browser(Scratch user) {
        Lab.require("OUTPOST_TEST_WEB");
        ChromeOptions options = new ChromeOptions()
                .setBinary(program(user, "chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1280,900",
                        "--user-data-dir=" + user.directory().resolve("profile"));
        if (user.sh("id -u").equals("0")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program(user, "chromedriver"))
                        .withEnvironment(Map.of("HOME", user.home().toString()))
                        .build(),
                options);
    }

    private static File program(Scratch user, String name) {
        return Program.find(user.environment(), name).orElseThrow().toFile();
    }

    /** Waits until the page shows an element that fits the selector and holds the text. */
    WebElement see(String selector, String text) {
        Supplier<Object> found = () -> driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].find(each => !each.disabled && each.textContent.includes(arguments[1]))",
                selector,
                text);
        AtomicReference<Object> element = new AtomicReference<>();
        try {
            Await.until(selector + " shows " + text, () -> element.updateAndGet(old -> found.get()) != null);
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + ", on this page:\n" + texts("body") + "\n" + errors(), e);
        }
        return (WebElement) element.get();
    }

    void click(String selector, String text) {
        WebElement element = see(selector, text);
        driver.executeScript("arguments[0].scrollIntoView({block: 'center'})", element);
        element.click();
    }

    void type(String label, CharSequence... keys) {
        see("[aria-label='" + label + "']", "").sendKeys(keys);
    }

    void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    List<String> texts(String selector) {
        return ((List<?>) driver.executeScript(
                        "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector))
                .stream().map(String::valueOf).toList();
    }

    /** What went wrong in the page's scripts, or was stopped by its content policy. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource") || message.contains("/page/"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
