// Makes the services' published ports answer on the sandbox's localhost, and prints "ready" once they do.
// Argument: [{name, host, wait, ports: [[published, target]]}]. With "wait", one of its ports must be open first.
const net = require('net');
const routes = JSON.parse(process.argv[1]);
const taken = new Map();

function listen(address, port, host, target) {
  const server = net.createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const service = net.connect({ host, port: target, allowHalfOpen: true, noDelay: true });
    client.on('error', () => service.destroy()).pipe(service);
    service.on('error', () => client.destroy()).pipe(client);
  });
  return new Promise((resolve, reject) => {
    // A sandbox may have no IPv6.
    server.on('error', address === '::1' ? resolve : reject).listen(port, address, resolve);
  });
}

function isOpen(host, port) {
  return new Promise((resolve) => {
    const probe = net.connect({ host, port, timeout: 1000 });
    const end = (open) => () => (probe.destroy(), resolve(open));
    probe.on('connect', end(true)).on('error', end(false)).on('timeout', end(false));
  });
}

async function serve({ name, host, wait, ports }) {
  for (const [published, target] of ports) {
    if (taken.get(published) === `${host}:${target}`) continue;
    taken.set(published, `${host}:${target}`);
    await Promise.all(['127.0.0.1', '::1'].map((address) => listen(address, published, host, target)));
  }
  const deadline = Date.now() + 60000;
  while (wait && !(await Promise.all(ports.map(([, target]) => isOpen(host, target)))).includes(true)) {
    if (Date.now() > deadline) return console.log(`silent ${name}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

Promise.all(routes.map(serve)).then(
  () => console.log('ready'),
  (failure) => {
    console.error(failure.message);
    process.exit(1);
  },
);
