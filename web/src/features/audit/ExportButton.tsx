import { t } from "i18next";
import { Download, X } from "lucide-react";
import { useEffect, useState } from "react";
import { read } from "@/api/client";
import { useWorkspace } from "@/api/session";
import type { Body } from "@/api/types";
import { Button, IconButton } from "@/ui/Button";
import { saveFile } from "@/ui/saveFile";
import { showError } from "@/ui/Toast";

interface Props {
  source: "audit.list" | "server.audit";
  query: Body<"audit.list">;
}

/** Saves every entry that matches as JSON Lines, and nothing if a page of them cannot be read. */
export function ExportButton({ source, query }: Props) {
  const workspaceId = useWorkspace().id;
  const [work, setWork] = useState<AbortController>();
  const [count, setCount] = useState(0);
  useEffect(() => () => work?.abort(), [work]);

  const gather = async (signal: AbortSignal) => {
    const parts: Blob[] = [];
    let after: typeof query.after;
    do {
      const { items, next } = await read(workspaceId, source, { ...query, after }, signal);
      parts.push(new Blob(items.map((entry) => `${JSON.stringify(entry)}\n`)));
      setCount((count) => count + items.length);
      after = next;
    } while (after != null);
    return new Blob(parts, { type: "application/jsonl" });
  };

  const start = () => {
    const stop = new AbortController();
    setWork(stop);
    setCount(0);
    void gather(stop.signal)
      .then(download, (error: Error) => stop.signal.aborted || showError(error))
      .finally(() => setWork(undefined));
  };

  return (
    <>
      <Button icon={Download} busy={!!work} title={t("audit.exportHint")} onClick={start}>
        {work ? t("audit.exporting", { count }) : t("audit.export")}
      </Button>
      {work && <IconButton icon={X} label={t("common.cancel")} onClick={() => work.abort()} />}
    </>
  );
}

const download = (file: Blob) => saveFile(`naqsha-audit-${new Date().toISOString().slice(0, 10)}.jsonl`, file);
