/** The Compose file, as Compose reads it. No container is started. */

import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, naqsha, ROOT, run } from "./world/process.js";

const HERE = join(ROOT, "deploy/compose");

async function config(name, more) {
  const env = join(folder("compose"), name);
  await run(join(HERE, "new-env"), [env]);
  appendFileSync(env, more);
  const args = ["--file", join(HERE, "compose.yaml"), "--env-file", env, "config", "--format", "json"];
  return JSON.parse(await run("docker-compose", args));
}

const { services } = await config("whole", "NAQSHA_MODEL_API_KEY=dummy\n");

test("it asks for the model's key", () => assert.rejects(config("keyless", ""), /put the model's key in .env/));

test("new-env keeps passwords that are in use", async () => {
  await assert.rejects(run(join(HERE, "new-env"), [join(folder("compose"), "whole")]), /cannot overwrite/);
});

test("the runner has neither the database's password nor a way to it", () => {
  const { runner, postgres, qdrant } = services;
  assert.ok(!JSON.stringify(runner).includes(postgres.environment.POSTGRES_PASSWORD));
  const shared = Object.keys(runner.networks).filter((it) => it in postgres.networks || it in qdrant.networks);
  assert.deepEqual(shared, []);
});

const holders = (all, setting) => Object.keys(all).filter((it) => all[it].environment[setting] != null);

test("only the planner has the key for secrets, and it can be left out", async () => {
  assert.deepEqual(holders(services, "NAQSHA_SECRET_KEY"), ["planner"]);
  assert.ok(services.planner.environment.NAQSHA_SECRET_KEY.length >= 32);
  const without = await config("no-secrets", "NAQSHA_MODEL_API_KEY=dummy\nNAQSHA_SECRET_KEY=\n");
  assert.equal(without.services.planner.environment.NAQSHA_SECRET_KEY, "");
});

test("the planner and the runner are given private hosts, and only if .env has some", async () => {
  const urls = "https://npm.example.com,http://cache.example.com:8081";
  const { services: given } = await config("hosts", `NAQSHA_MODEL_API_KEY=dummy\nNAQSHA_OUTBOUND_ALLOW=${urls}\n`);
  assert.deepEqual(holders(given, "NAQSHA_OUTBOUND_ALLOW"), ["planner", "runner"]);
  assert.equal(given.runner.environment.NAQSHA_OUTBOUND_ALLOW, urls);
  assert.deepEqual(holders(services, "NAQSHA_OUTBOUND_ALLOW"), []);
});

test("each setting of delivery that new-env suggests goes to its service, and is unset until then", async () => {
  const suggested = readFileSync(join(folder("compose"), "whole"), "utf8").match(/(?<=^# )NAQSHA_(GIT|BUNDLE)_.*/gm);
  const { services: given } = await config("delivery", `NAQSHA_MODEL_API_KEY=dummy\n${suggested.join("\n")}\n`);
  assert.equal(suggested.length, 7);
  for (const [name, value] of suggested.map((line) => line.split("="))) {
    const service = name.startsWith("NAQSHA_GIT_") ? "runner" : "planner";
    assert.deepEqual(holders(given, name), [service]);
    assert.equal(given[service].environment[name], value);
    assert.deepEqual(holders(services, name), []);
  }
});

test("a catalogue goes to the planner and the runner, needs no key in .env, and its keys are the runner's", async () => {
  const path = "/etc/naqsha/models/models.yaml";
  const { services: given } = await config("catalogue", `NAQSHA_MODELS_FILE=${path}\n`);
  assert.deepEqual(holders(given, "NAQSHA_MODELS_FILE"), ["planner", "runner"]);
  assert.equal(given.planner.environment.NAQSHA_MODELS_FILE, path);
  const mounting = (target) => Object.keys(given).filter((it) => given[it].volumes?.some((it) => it.target === target));
  assert.deepEqual(mounting("/etc/naqsha/models"), ["planner", "runner"]);
  assert.deepEqual(mounting("/etc/naqsha/keys"), ["runner"]);
});

test("one model's key file and effort go to the runner alone", async () => {
  const settings = { NAQSHA_MODEL_API_KEY_FILE: "/etc/naqsha/keys/api-key", NAQSHA_MODEL_EFFORT: "high" };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  const { services: given } = await config("key-file", lines.join(""));
  for (const [name, value] of Object.entries(settings)) {
    assert.deepEqual(holders(given, name), ["runner"]);
    assert.equal(given.runner.environment[name], value);
  }
});

test("the image has the programs that a runner starts", () => {
  const installed = /apt-get install (.*)/.exec(readFileSync(join(ROOT, "deploy/Dockerfile"), "utf8"))[1].split(" ");
  for (const name of ["git", "git-lfs", "gpg", "gpg-agent", "openssh-client"])
    assert.ok(installed.includes(name), name);
});

test("only the gateway has a port, and that is on loopback", () => {
  const published = Object.entries(services).flatMap(([name, { ports = [] }]) => ports.map((it) => [name, it.host_ip]));
  assert.deepEqual(published, [["gateway", "127.0.0.1"]]);
});

test("NATS accepts its configuration, and each service has its own user's password", async () => {
  const { command, volumes, environment } = services.nats;
  const args = command.map((it) => it.replace(volumes[0].target, volumes[0].source));
  await run("nats-server", ["-t", ...args], { env: environment });
  for (const name of ["gateway", "planner", "approvals", "memory", "runner"]) {
    const { username, password } = new URL(services[name].environment.NAQSHA_NATS_URL);
    assert.deepEqual([username, password], [name, environment[`NAQSHA_NATS_PASSWORD_${name.toUpperCase()}`]]);
  }
});

test("the Dockerfile is there, and every setting is one that naqsha has", async () => {
  assert.ok(existsSync(join(services.migrate.build.context, services.migrate.build.dockerfile)));
  const known = (await run(naqsha(), ["serve", "--help"])).match(/NAQSHA_\w+/g);
  const ours = Object.values(services).filter((it) => it.image === services.migrate.image);
  const settings = ours.flatMap((it) => Object.keys(it.environment)).filter((it) => it.startsWith("NAQSHA_"));
  assert.deepEqual(
    settings.filter((it) => !known.includes(it)),
    [],
  );
});
