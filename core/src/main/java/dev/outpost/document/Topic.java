package dev.outpost.document;

/** What an option is about. Help and the reference list options under these headings, in this order. */
public enum Topic {
    BRIEF("The brief and the answer"),
    RUN("The run"),
    AGENT("The agent"),
    SANDBOX("The sandbox"),
    PROJECT("Your project's environment"),
    NETWORK("The network"),
    GATES("Checks and guards"),
    DELIVERY("Where the work goes"),
    LIMITS("Time and money");

    private final String heading;

    Topic(String heading) {
        this.heading = heading;
    }

    public String heading() {
        return heading;
    }
}
