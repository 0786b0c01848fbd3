import { t } from "i18next";
import type { ComponentProps } from "react";
import { FormDialog } from "./Dialog";
import { TextArea } from "./fields";

interface Props extends Pick<ComponentProps<typeof FormDialog>, "title" | "action" | "change" | "onClose"> {
  onReject: (reason?: string) => Promise<unknown>;
}

export function RejectDialog({ onReject, ...dialog }: Props) {
  return (
    <FormDialog danger onSubmit={(values) => onReject(values.optional("reason"))} {...dialog}>
      <TextArea name="reason" label={t("request.reason")} hint={t("request.reasonHint")} />
    </FormDialog>
  );
}
