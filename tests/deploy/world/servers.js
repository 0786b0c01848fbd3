/** Postgres, NATS and Qdrant, each of which takes only TLS. */

import { chownSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";
import { parseEnv } from "node:util";
import { file, folder, freePort, listen, naqsha, ROOT, run, start } from "./process.js";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
export const SERVICES = ["gateway", "planner", "approvals", "memory"];

/** Its `urls` are for the database's owner, as `migrate`, and for each role of roles.sql. */
export async function startPostgres(ca) {
  const version = existsSync(DEBIAN_POSTGRES) && readdirSync(DEBIAN_POSTGRES).sort().at(-1);
  const program = (name) => (version ? join(DEBIAN_POSTGRES, version, "bin", name) : name);
  const [cwd, port] = [folder("postgres"), await freePort()];
  const key = file("postgres/server.key", ca.server.key, { mode: 0o600 });
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (user.uid) for (const path of [cwd, key]) chownSync(path, user.uid, user.gid);

  await run(program("initdb"), ["--no-sync", "-U", "postgres", "-E", "UTF8", "data"], { cwd, ...user });
  const settings = {
    listen_addresses: "127.0.0.1",
    port,
    unix_socket_directories: cwd,
    max_connections: 200,
    ssl: "on",
    ssl_cert_file: ca.paths.cert,
    ssl_key_file: key,
    hba_file: file("postgres/hba", "local all all trust\nhostssl all all 127.0.0.1/32 scram-sha-256\n"),
  };
  const args = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const server = start(program("postgres"), ["-D", "data", ...args], { cwd, ...user, killSignal: "SIGQUIT" });
  const psql = (url, input) => run(program("psql"), ["-XAt", "-v", "ON_ERROR_STOP=1", url], { input });
  const admin = `host=${cwd} port=${port} user=postgres`;
  await server.until(() => psql(admin, "SELECT 1"));

  const url = (role, database = "naqsha") => `postgres://${role}:for-${role}@localhost:${port}/${database}`;
  await psql(
    admin,
    `CREATE ROLE naqsha LOGIN CREATEROLE PASSWORD 'for-naqsha';
     CREATE DATABASE naqsha OWNER naqsha; CREATE DATABASE spare OWNER naqsha;`,
  );
  const passwords = SERVICES.map((it) => `ALTER ROLE naqsha_${it} PASSWORD 'for-naqsha_${it}';`);
  await psql(url("naqsha"), readFileSync(join(ROOT, "deploy/postgres/roles.sql")) + passwords.join(""));
  const urls = { migrate: url("naqsha"), ...Object.fromEntries(SERVICES.map((it) => [it, url(`naqsha_${it}`)])) };
  return { server, urls, spareUrl: url("naqsha", "spare"), psql };
}

export const NATS_PASSWORDS = Object.fromEntries(
  [...SERVICES, "runner", "runner-jvm"].map((user) => [user, `for-${user}`]),
);

export async function startNats(ca, { port, monitor }, account) {
  file("nats/nats-account.conf", account);
  const config = `
    listen: "127.0.0.1:${port}"
    http: "${monitor}"
    tls { cert_file: "${ca.paths.cert}", key_file: "${ca.paths.key}", timeout: 20 }
    authorization { timeout: 20 }
    jetstream { store_dir: "${folder("nats/store")}" }
    accounts {
      NAQSHA {
        include ./nats-account.conf
      }
    }`;
  const passwords = Object.entries(NATS_PASSWORDS).map(([user, it]) => [
    `NAQSHA_NATS_PASSWORD_${user.toUpperCase().replace("-", "_")}`,
    it,
  ]);
  const server = start("nats-server", ["--config", file("nats/nats.conf", config)], {
    env: Object.fromEntries(passwords),
    killSignal: "SIGINT",
  });
  await server.until(() => server.stderr.includes("Server is ready"));
  return server;
}

/** No Qdrant server is packaged. This is the one inside `naqsha up`, with TLS put in front of it. */
export async function startQdrant(ca, postgres) {
  const data = join(folder("qdrant"), "data");
  const without = [...SERVICES, "runner"].flatMap((service) => ["--without", service]);
  const server = start(naqsha(), ["up", "--json", "--data-dir", data, "--listen", "127.0.0.1:0", ...without], {
    env: { NAQSHA_DATABASE_URL: postgres.spareUrl, NAQSHA_EMBEDDING_MODEL: "off" },
  });
  await server.until(() => server.stdout);
  const settings = parseEnv(readFileSync(join(data, "env"), "utf8"));
  const { hostname, port } = new URL(settings.NAQSHA_QDRANT_URL);
  const front = createServer({ ...ca.server, ALPNProtocols: ["h2"] }, (client) =>
    pipeline(client, connect(port, hostname).unref(), client, () => {}),
  );
  return { url: `https://localhost:${await listen(front)}`, key: settings.NAQSHA_QDRANT_API_KEY };
}
