/** Dialogs are open for as long as they are drawn, so each opening starts from the record and the draft. */

import { Dialog as Base } from "@base-ui/react/dialog";
import { t } from "i18next";
import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { ApproveButton } from "./ApproveButton";
import { Button, IconButton } from "./Button";
import { Form, type Values } from "./Form";
import { RefusalContext, refusalOf } from "./refusal";
import { Failure } from "./states";

interface Props {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, wide, onClose, children, holdsInput }: Props & { holdsInput?: boolean }) {
  const popup = useRef<HTMLDivElement>(null);
  const firstControl = () => popup.current?.querySelector<HTMLElement>("input, textarea, select") ?? true;
  return (
    <Base.Root open disablePointerDismissal={holdsInput} onOpenChange={onClose}>
      <Base.Portal>
        {/* A dialog that another has opened would get no backdrop otherwise. */}
        <Base.Backdrop forceRender className="backdrop" />
        <Base.Popup ref={popup} className={`popup dialog stack ${wide ? "wide" : ""}`} initialFocus={firstControl}>
          <div className="row">
            <Base.Title className="grow">{title}</Base.Title>
            <IconButton icon={X} label={t("common.close")} onClick={onClose} />
          </div>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface FormProps extends Props {
  /** The label of the button that submits. */
  action: string;
  /** The label of the button that does not. */
  dismissal?: string;
  danger?: boolean;
  /** Names what submitting lets happen, if that is an approval or the start of work. */
  approves?: string;
  /** There is nothing to submit yet, or no longer. */
  disabled?: boolean;
  /** Success is followed by more to see, so it does not close the dialog. */
  staysOpen?: boolean;
  /** Left out when nothing is sent to the server. */
  change?: { isPending: boolean; error: Error | null };
  /** Fields of the request that have a control of the same name, at which a refusal of them is shown. */
  fields?: readonly string[];
  /** False for a dialog that keeps its own draft, or that holds what must not be stored. */
  keepsDraft?: boolean;
  /** The dialog closes once this succeeds. After a refusal it stays, with what was typed. */
  onSubmit: (values: Values) => unknown;
  /** For a dialog that keeps its own draft: Cancel was pressed, and the dialog closes next. */
  onDiscard?: () => void;
}

export function FormDialog({
  action,
  dismissal,
  danger,
  approves,
  disabled,
  staysOpen,
  change,
  fields = [],
  keepsDraft,
  onSubmit,
  onDiscard,
  children,
  ...dialog
}: FormProps) {
  const save = async (values: Values) => {
    await onSubmit(values);
    if (!staysOpen) dialog.onClose();
  };
  const discard = () => {
    onDiscard?.();
    dialog.onClose();
  };
  const error = change?.error ?? null;
  const refusal = refusalOf(error, fields);
  const submit = {
    type: "submit",
    variant: danger ? "danger" : "primary",
    busy: change?.isPending,
    disabled,
    children: action,
  } as const;
  return (
    <Dialog holdsInput {...dialog}>
      <Form subject={dialog.title} keepsDraft={keepsDraft} onSubmit={save} onDiscard={discard}>
        <RefusalContext value={refusal}>{children}</RefusalContext>
        <div className="dialog-foot stack">
          <Failure error={refusal ? null : error} />
          <div className="actions">
            <Button type="reset">{dismissal ?? t("common.cancel")}</Button>
            {approves ? <ApproveButton subject={approves} {...submit} /> : <Button {...submit} />}
          </div>
        </div>
      </Form>
    </Dialog>
  );
}
