package dev.outpost.image;

import dev.outpost.io.Scripts;

/** The Dockerfile of the image in which agents work. */
public final class Recipe {
    /** The image that the container providers use when none is named. */
    public static final String DEFAULT_IMAGE = "outpost-agent:latest";

    private Recipe() {}

    public static String dockerfile() {
        return Scripts.text(Recipe.class, "Dockerfile");
    }
}
