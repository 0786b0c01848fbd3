/** Shows what an agent's own search would return, and what each voice added to every hit. */

import { t } from "i18next";
import { SearchX } from "lucide-react";
import { useState } from "react";
import { useList, useRead } from "@/api/hooks";
import type { Body, Schemas } from "@/api/types";
import { Meter } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FactView } from "@/ui/FactView";
import { optionsOf, SelectField, TextField } from "@/ui/fields";
import { Form, type Values } from "@/ui/Form";
import { formatPercent } from "@/ui/format";
import { Remark } from "@/ui/Remark";
import { Callout, Empty, Loaded } from "@/ui/states";

const MODES = ["hybrid", "keyword", "semantic"] as const;
const VOICES = [
  ["lexical", "busy"],
  ["semantic", "violet"],
  ["temporal", "warn"],
  ["graph", "good"],
] as const;

/** For an agent in a space that has no repository. */
const NO_REPO = "none";

export function RecallDialog({ onClose }: { onClose: () => void }) {
  const agents = useList("agent.list", {}).data ?? [];
  const repos = useList("repo.list", {}).data ?? [];
  const [search, setSearch] = useState<Body<"memory.recall">>();

  const submit = (values: Values) =>
    setSearch({
      query: values.text("query"),
      mode: values.choice<Schemas["SearchMode"]>("mode"),
      agent_id: values.optional("agent"),
      repo_ids: values.text("repo") ? values.all("repo").filter((id) => id !== NO_REPO) : undefined,
    });
  const named = (items: { id: string; name: string }[], any: string) => [
    { value: "", label: any },
    ...items.map((it) => ({ value: it.id, label: it.name })),
  ];

  return (
    <Dialog wide title={t("recall.title")} onClose={onClose}>
      <p className="muted">{t("recall.hint")}</p>
      <Form keepsDraft={false} onSubmit={submit}>
        <TextField required name="query" label={t("recall.query")} />
        <div className="fields recall-options">
          <SelectField name="agent" label={t("common.agent")} options={named(agents, t("recall.anyAgent"))} />
          <SelectField
            name="repo"
            label={t("common.repository")}
            options={named([{ id: NO_REPO, name: t("recall.noRepo") }, ...repos], t("memory.allScopes"))}
          />
          <SelectField name="mode" label={t("mode.label")} options={optionsOf(MODES, (it) => t(`recall.${it}`))} />
          <Button type="submit" variant="primary">
            {t("recall.run")}
          </Button>
        </div>
      </Form>
      {search && <Hits search={search} />}
    </Dialog>
  );
}

function Hits({ search }: { search: Body<"memory.recall"> }) {
  return (
    <Loaded query={useRead("memory.recall", search)}>
      {({ items, notice }) => (
        <>
          {notice && (
            <Callout>
              <Remark text={notice} />
            </Callout>
          )}
          {items.length === 0 && <Empty icon={SearchX} title={t("common.noMatch")} />}
          <ol className="card rows" aria-label={t("recall.hits")} hidden={items.length === 0}>
            {items.map((hit) => (
              <li key={hit.id} className="stack tight">
                <FactView fact={hit} />
                <Voices hit={hit} />
              </li>
            ))}
          </ol>
        </>
      )}
    </Loaded>
  );
}

function Voices({ hit: { voices, score } }: { hit: Schemas["Hit"] }) {
  return (
    <div className="voices small">
      {VOICES.map(([voice, tone]) => (
        <div key={voice}>
          <span className="muted">{t(`recall.voice.${voice}`)}</span>{" "}
          <span className="figure">{formatPercent(voices[voice] / score || 0)}</span>
          <Meter label={t(`recall.voice.${voice}`)} share={voices[voice] / score} tone={tone} />
        </div>
      ))}
    </div>
  );
}
