/** The editor's toolbar: the pipeline's name, whether it is saved, and what can be done with it. */

import { t } from "i18next";
import { Play, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/api/session";
import type { Pipeline } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { Form } from "@/ui/Form";
import { useTitle } from "@/ui/layout";
import { Menu, MenuItem } from "@/ui/Menu";
import { DeleteDialog, DiscardDialog, StartDialog } from "./dialogs";
import { KINDS, NODE_TYPES, type NodeType } from "./kinds";

interface Props {
  pipeline?: Pipeline;
  name: string;
  isDirty: boolean;
  isSaving: boolean;
  onRename: (name: string) => void;
  onAdd: (type: NodeType) => void;
  onDiscard: () => void;
  onSave: () => void;
}

export function EditorBar({ pipeline, name, isDirty, isSaving, onRename, onAdd, onDiscard, onSave }: Props) {
  const canEdit = useCan().write;
  const [dialog, setDialog] = useState<"start" | "delete" | "discard">();
  const close = () => setDialog(undefined);
  const title = pipeline?.name ?? t("pipelines.create");
  useTitle(title);

  return (
    <Form keepsDraft={false} className="toolbar" onSubmit={onSave}>
      <h1 className="visually-hidden">{title}</h1>
      <div className="row wrap pipeline-heading">
        <input
          required
          className="input pipeline-name"
          dir="auto"
          aria-label={t("common.name")}
          placeholder={t("pipelines.nameHint")}
          autoFocus={!pipeline && !isDirty}
          readOnly={!canEdit || isSaving}
          value={name}
          onChange={(event) => onRename(event.target.value)}
        />
        <span className="row" role="status">
          {pipeline && <Badge>{t("pipelines.version", { version: pipeline.version })}</Badge>}
          {isDirty && <Badge tone="warn">{t("pipelines.unsaved")}</Badge>}
        </span>
      </div>
      {canEdit && (
        <>
          {isDirty && (
            <Button variant="quiet" onClick={() => setDialog("discard")}>
              {t("common.discard")}
            </Button>
          )}
          <Menu trigger={<Button icon={Plus}>{t("pipelines.addNode")}</Button>}>
            {NODE_TYPES.map((type) => (
              <MenuItem
                key={type}
                icon={KINDS[type].icon}
                label={t(`nodeType.${KINDS[type].name}`)}
                onClick={() => onAdd(type)}
              />
            ))}
          </Menu>
          <Button type="submit" variant={isDirty ? "primary" : "plain"} busy={isSaving}>
            {t("common.save")}
          </Button>
        </>
      )}
      {canEdit && pipeline && (
        <>
          <Button
            variant={isDirty ? "plain" : "primary"}
            icon={Play}
            disabled={isDirty}
            title={isDirty ? t("pipelines.saveFirst") : undefined}
            onClick={() => setDialog("start")}
          >
            {t("pipelines.run")}
          </Button>
          <IconButton icon={Trash2} label={t("pipelines.delete")} onClick={() => setDialog("delete")} />
          {dialog === "start" && <StartDialog pipeline={pipeline} onClose={close} />}
          {dialog === "delete" && <DeleteDialog pipeline={pipeline} onDeleted={onDiscard} onClose={close} />}
        </>
      )}
      {dialog === "discard" && <DiscardDialog onDiscard={onDiscard} onClose={close} />}
    </Form>
  );
}
