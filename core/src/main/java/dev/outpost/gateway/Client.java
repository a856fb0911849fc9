package dev.outpost.gateway;

import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/** One connection from a program in the sandbox. */
interface Client {
    InputStream in();

    /** Not buffered. Closing it ends this direction only. */
    OutputStream out();

    /** Closes the server's side when the client has gone, or at once if it has. One that only stops sending has not. */
    void whenGone(Socket server);
}
