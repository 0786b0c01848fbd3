/** A call that a guardrail has held, with all that allowing it would let happen. */

import { t } from "i18next";
import { hasRoundedInteger } from "@/api/json";
import { Files } from "./Changes";
import { ExactCode } from "./Code";
import { isCut, splitPatch } from "./patch";
import { Remark } from "./Remark";
import { spellOut, spellOutProse } from "./spelling";
import { Callout } from "./states";

interface Call {
  tool: string;
  arguments: unknown;
  why: string;
}

/** An agent asks that a file with findings be delivered. */
const isFlaggedFile = (call: Call) => call.tool === "ask_to_deliver";
/** The work changes paths that a rule asks about. */
const isGuardedChange = (call: Call) => call.tool === "deliver";
/** A step's check and a repository's setup are run as `bash` is. Another tool may mean anything by the same arguments. */
const isCommand = (call: Call) => ["bash", "check", "setup"].includes(call.tool);

const argumentsOf = (call: Call) => (call.arguments ?? {}) as Record<string, unknown>;
const textsOf = (list: unknown) => (Array.isArray(list) ? list.map(String) : []);

/** The hosts that a command asks for. Unlike the call itself, they stay allowed after it. */
const hostsOf = (call: Call) => (isCommand(call) ? textsOf(argumentsOf(call).hosts) : []);

export function titleOfCall(call: Call) {
  if (isGuardedChange(call)) return t("request.guardedChange");
  return t(isFlaggedFile(call) ? "request.delivery" : "request.tool_call");
}

export function allowLabel(call: Call) {
  if (isGuardedChange(call)) return t("request.allowChange");
  if (isFlaggedFile(call)) return t("request.allowDelivery");
  return t(hostsOf(call).length > 0 ? "request.allowHosts" : "request.allow");
}

export function BlockedCall({ call }: { call: Call }) {
  if (isGuardedChange(call)) return <GuardedChange call={call} />;
  const hosts = hostsOf(call);
  const fields = Object.entries(argumentsOf(call)).filter(([name]) => name !== "hosts" || hosts.length === 0);
  const wantsNetwork = isCommand(call) && argumentsOf(call).network === true;
  return (
    <div className="stack tight">
      <Remark className="muted" text={`\`${spellOut(call.tool)}\` · ${spellOutProse(call.why)}`} />
      {fields.map(([name, value]) => {
        const text = typeof value === "string" ? value : JSON.stringify(value);
        return <ExactCode key={name} text={isCommand(call) && name === "command" ? text : `${name}: ${text}`} />;
      })}
      {hasRoundedInteger(call.arguments) && <Callout tone="warn">{t("request.roundedHint")}</Callout>}
      {isFlaggedFile(call) && <Callout tone="warn">{t("request.deliveryHint")}</Callout>}
      {wantsNetwork && <Callout tone="warn">{t("request.networkHint")}</Callout>}
      {hosts.length > 0 && (
        <div className="stack tight" role="group" aria-label={t("request.hosts")}>
          <strong>{t("request.hosts")}</strong>
          <ExactCode text={hosts.join("\n")} />
          <Callout tone="warn">{t("request.hostsHint")}</Callout>
        </div>
      )}
    </div>
  );
}

function GuardedChange({ call }: { call: Call }) {
  const { repo, files, diff } = argumentsOf(call);
  const patch = typeof diff === "string" ? diff : "";
  const changes = splitPatch(patch);
  const folder = typeof repo === "string" ? `${repo}: ` : "";
  return (
    <div className="stack tight">
      <Remark className="muted" text={spellOutProse(call.why)} />
      <ExactCode
        text={textsOf(files)
          .map((path) => folder + path)
          .join("\n")}
      />
      {changes.length > 0 ? (
        <div>
          <Files files={changes} toApprove />
        </div>
      ) : (
        patch && <ExactCode text={patch} />
      )}
      {isCut(patch) && <Callout tone="warn">{t("request.cutHint")}</Callout>}
    </div>
  );
}
