/** What the dialogs that edit a fact and a policy have in common. */

import { t } from "i18next";
import { type ComponentProps, useState } from "react";
import { useRead } from "@/api/hooks";
import { Button } from "@/ui/Button";
import { SuggestField, type TextField } from "@/ui/fields";
import { Callout } from "@/ui/states";

export function DomainField(control: Pick<ComponentProps<typeof TextField>, "value" | "onChange">) {
  const domains = useRead("memory_domain.list", {}).data?.items.map((it) => it.name) ?? [];
  return <SuggestField required name="domain" label={t("memory.domain")} suggestions={domains} {...control} />;
}

/** Says that the dialog has opened with an earlier edit that was never saved. */
export function ResumedEdit({ edit }: { edit: { isDirty: boolean; discard: () => void } }) {
  const [isResumed, setResumed] = useState(edit.isDirty);
  if (!isResumed) return null;
  const discard = () => {
    edit.discard();
    setResumed(false);
  };
  return (
    <Callout>
      <div className="row wrap">
        <p className="grow">{t("edit.resumed")}</p>
        <Button onClick={discard}>{t("common.discard")}</Button>
      </div>
    </Callout>
  );
}
