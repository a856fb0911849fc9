package dev.outpost.run;

/**
 * How a command in a sandbox ended. Of each stream, the last megabyte is kept, without trailing white space. Outpost
 * implements it.
 */
public interface Execution {
    int status();

    String stdout();

    String stderr();
}
