import { t } from "i18next";
import type { ComponentProps, ReactNode } from "react";
import { FormDialog } from "./Dialog";
import { TextArea } from "./fields";

interface Props extends Pick<
  ComponentProps<typeof FormDialog>,
  "title" | "action" | "change" | "disabled" | "onDiscard" | "onClose"
> {
  /** What becomes of the reason. */
  hint: string;
  /** What was typed before the dialog was last drawn. */
  typed?: string;
  onType?: (reason: string) => void;
  onReject: (reason?: string) => Promise<unknown>;
  children?: ReactNode;
}

export function RejectDialog({ hint, typed, onType, onReject, children, ...dialog }: Props) {
  return (
    <FormDialog danger keepsDraft={!onType} onSubmit={(values) => onReject(values.optional("reason"))} {...dialog}>
      {children}
      <TextArea
        name="reason"
        label={t("request.reason")}
        hint={hint}
        defaultValue={typed}
        onChange={(event) => onType?.(event.target.value)}
      />
    </FormDialog>
  );
}
