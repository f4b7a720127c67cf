// The server publishes this port of every sandbox on all of its host's addresses, with no token. So root takes the
// port before the agent first runs, and hangs up on every caller. Loopback is not published, and stays the agent's.

export const publishedPort = 8080;

const holder = `
  const { once } = require("events");
  const addresses = Object.values(require("os").networkInterfaces()).flat();
  const published = addresses.filter(({ family, internal }) => family === "IPv4" && !internal);
  const hold = ({ address }) => require("net").createServer((socket) => socket.destroy()).listen(${publishedPort}, address);
  Promise.all(published.map((address) => once(hold(address), "listening"))).then(() => console.log("held"));
  setInterval(() => {}, 2 ** 30);
`;

/** As root. Fails unless the port is held. If the holder dies after that, it takes the sandbox with it. */
export const holdPublishedPort = `
read -r < <(
  exec env -i PATH="$PATH" setsid bash -c 'node -e "$0" | { read -r && echo && cat && kill 1; }' '${holder}' < /dev/null
)`;
