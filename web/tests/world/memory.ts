import { act, call, type Model } from "./model";
import type { Workspace } from "./workspace";

/** Four facts that stand, one that is superseded, and three policies, written as agents write them. */
export async function fillMemory(w: Workspace, model: Model, space: { id: string; repo_ids: string[] }) {
  const { ids } = await w.call("memory_fact.import", {
    facts: [
      { domain: "deploys", topic: "freeze", content: "Nothing is deployed on Mondays", confidence: 0.5 },
      { domain: "deploys", topic: "freeze", content: "Nothing is deployed on Fridays", confidence: 0.95 },
      { domain: "deploys", topic: "rollback", content: "A rollback takes four minutes", confidence: 0.62 },
      { domain: "testing", topic: "database", content: "The tests need Postgres 15", repo_id: space.repo_ids[0] },
      { domain: "زبان", topic: "ہندسے", content: "رسید پر رقم انگریزی ہندسوں میں لکھی جاتی ہے", confidence: 0.7 },
    ],
  });
  await w.call("memory_access_grant.upsert", { role: "general", domain: "*", permission: "write" });
  model.script = act([
    call("supersede_fact", { fact_id: ids[0], superseded_by: ids[1] }),
    call("propose_policy", { domain: "security", rule: "Never log a token" }),
    call("propose_policy", { domain: "security", rule: "Pin every dependency" }),
    call("propose_policy", { domain: "deploys", rule: "Migrate before deploying" }),
  ]);
  await w.turn(space.id, "Remember what you have learnt");
}
