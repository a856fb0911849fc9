// Carries the connections to a port of the guest's loopback over this process's standard streams.
// A frame is a kind (1 byte), a connection (4) and a count (4). Only DATA is followed by that many bytes.
// The count of READY is the port on which the relay listens.
// Arguments: the first port to try, the most connections at once, and the bytes that each may send ahead of its credit.
'use strict';
const fs = require('fs');
const [READY, OPEN, DATA, END, CLOSE, CREDIT] = [0, 1, 2, 3, 4, 5];
const HEADER = 9;
const SWEEP_MILLIS = 500;
// For how many sweeps in a row a client must be missing. One is too few: the kernel's list can skip a row that moves.
const SWEEPS_UNTIL_GONE = 2;
// A client may send its last bytes and exit, so a server that is slow to take them gets more time.
const SWEEPS_WITH_UNSENT_BYTES = 20;
const [firstPort, limit, window] = process.argv.slice(1).map(Number);
let port = firstPort;
const open = new Map();
const waiting = [];
let lastId = 0;

// An agent that ends its own servers with "pkill node" must not end this.
process.title = 'outpost-relay';

function send(kind, id, count = 0, bytes = Buffer.alloc(0)) {
  const header = Buffer.alloc(HEADER);
  header.writeUInt8(kind, 0);
  header.writeInt32BE(id, 1);
  header.writeInt32BE(count, 5);
  process.stdout.write(Buffer.concat([header, bytes]));
}

// Sends what the credit covers. The rest stays in the socket, which holds the client back.
function pump(id, connection) {
  const { socket } = connection;
  for (let bytes; connection.credit > 0 && (bytes = socket.read()); ) {
    const count = Math.min(bytes.length, connection.credit);
    if (count < bytes.length) socket.unshift(bytes.subarray(count));
    connection.credit -= count;
    send(DATA, id, count, bytes.subarray(0, count));
  }
}

function admit() {
  while (open.size < limit && waiting.length > 0) {
    const { socket, clientPort } = waiting.shift();
    if (socket.destroyed) continue;
    const id = ++lastId;
    const connection = { socket, clientPort, credit: window, missed: 0 };
    open.set(id, connection);
    send(OPEN, id);
    socket.on('readable', () => pump(id, connection));
    socket.on('end', () => send(END, id));
    socket.on('close', () => send(CLOSE, id));
    if (socket.readableEnded) send(END, id);
  }
}

function receive(kind, id, count, bytes) {
  const connection = open.get(id);
  if (!connection) return;
  const { socket } = connection;
  if (kind === DATA) {
    socket.write(bytes, () => send(CREDIT, id, count));
  } else if (kind === CREDIT) {
    connection.credit += count;
    connection.missed = 0;
    pump(id, connection);
  } else if (kind === END) {
    socket.end();
  } else if (kind === CLOSE) {
    open.delete(id);
    // Closing with unread input would reset the connection, and the client could lose the end of its answer.
    socket.removeAllListeners('readable').on('data', () => {}).resume();
    socket.end(() => setTimeout(() => socket.destroy(), 2000));
    admit();
  }
}

// The ports of the sockets that are connected to the relay and that some process still has open.
function liveClientPorts() {
  const ports = new Set();
  for (const table of ['/proc/net/tcp', '/proc/net/tcp6'].filter(fs.existsSync)) {
    for (const row of fs.readFileSync(table, 'latin1').trim().split('\n').slice(1)) {
      const columns = row.trim().split(/\s+/);
      const [from, to] = columns.slice(1, 3).map((address) => parseInt(address.split(':')[1], 16));
      const inode = columns[9];
      if (to === port && inode !== '0') ports.add(from);
    }
  }
  return ports;
}

// Frees the places of clients that gave up. On the wire such a client looks like one that has only finished sending and
// waits for its answer, or like one that is held back, so the kernel is asked whether its socket is still open.
function sweep() {
  const quiet = [...open.values()].filter(
    ({ socket, credit }) => !socket.destroyed && (socket.readableEnded || credit === 0),
  );
  if (quiet.length === 0) return;
  const live = liveClientPorts();
  for (const connection of quiet) {
    connection.missed = live.has(connection.clientPort) ? 0 : connection.missed + 1;
    const patience = connection.credit === window ? SWEEPS_UNTIL_GONE : SWEEPS_WITH_UNSENT_BYTES;
    if (connection.missed >= patience) connection.socket.destroy();
  }
}
setInterval(sweep, SWEEP_MILLIS);
// A cloud's log that stays silent is read again from its start. No connection has this id.
setInterval(() => send(CREDIT, 0), 20000);

let input = Buffer.alloc(0);
process.stdin.on('data', (chunk) => {
  input = input.length === 0 ? chunk : Buffer.concat([input, chunk]);
  while (input.length >= HEADER) {
    const count = input.readInt32BE(5);
    const end = HEADER + (input[0] === DATA ? count : 0);
    if (input.length < end) break;
    receive(input[0], input.readInt32BE(1), count, input.subarray(HEADER, end));
    input = input.subarray(end);
  }
});
process.stdin.on('end', () => process.exit());

const server = require('net')
  .createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    // "close" follows.
    socket.on('error', () => {});
    waiting.push({ socket, clientPort: socket.remotePort });
    admit();
  })
  .on('error', (error) => {
    // Containers on the host's network share its loopback, where another run's relay may have this port.
    if (error.code === 'EADDRINUSE' && port < 65535) return server.listen(++port, '127.0.0.1');
    console.error(error.message);
    process.exit(1);
  })
  .on('listening', () => send(READY, 0, port))
  .listen(port, '127.0.0.1');
