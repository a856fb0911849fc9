package dev.outpost.event;

/** The steps of a run. Later releases may add some. */
public enum Phase {
    /** Making the workspace and starting the sandbox. */
    STARTING,
    SETUP,
    AGENT,
    /** Bringing the work back. */
    COLLECTING,
    /** Running the check, on the commits or on their merge. */
    CHECKING,
    /** Moving the user's branch. */
    LANDING,
    CLOSING,
    /** Waiting for a place among the runs that {@code max-running} allows. */
    QUEUED,
    /** Waiting for a usage limit to reset, or for the model service to come back. */
    WAITING,
    /** Pushing to a remote, and opening or updating the pull request. */
    PUSHING,
    /** Building a devcontainer's image, or making a prepared environment. */
    PREPARING
}
