/** A private CA, and its certificate for a server on loopback. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, run } from "./process.js";

export async function newCa() {
  const cwd = folder("ca");
  const issue = (name, more) => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    return run("openssl", `req -x509 -days 2 -subj /CN=${name} -out ${name}.crt ${key}`.split(" ").concat(more), {
      cwd,
    });
  };
  await issue("ca", []);
  const extensions = ["subjectAltName=DNS:localhost,IP:127.0.0.1", "basicConstraints=CA:FALSE"];
  await issue("server", ["-CA", "ca.crt", "-CAkey", "ca.key", ...extensions.flatMap((it) => ["-addext", it])]);

  const paths = { ca: join(cwd, "ca.crt"), cert: join(cwd, "server.crt"), key: join(cwd, "server.key") };
  const read = (path) => readFileSync(path, "utf8");
  return { paths, root: read(paths.ca), server: { cert: read(paths.cert), key: read(paths.key) } };
}
