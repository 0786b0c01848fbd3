/** Makes a key that signs webhooks, stores it as a secret, and shows it once. */

import { t } from "i18next";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import { Button } from "./Button";
import { Copyable } from "./Code";
import { Dialog, FormDialog } from "./Dialog";
import { TextField } from "./fields";
import { useNewNameCheck } from "./newName";

const KEY_BYTES = 32;

/** In the form of Standard Webhooks. A forge takes any text as its secret, and so takes this too. */
function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
  return `whsec_${btoa(String.fromCharCode(...bytes))}`;
}

export function NewKeyDialog({ onStored, onClose }: { onStored: (name: string) => void; onClose: () => void }) {
  const [key] = useState(randomKey);
  const store = useWrite("secret.set", {
    holdsSecret: true,
    check: useNewNameCheck("secret.list"),
    onSuccess: (_, { name }) => onStored(name),
  });

  if (store.isSuccess) {
    return (
      <Dialog holdsInput title={t("secrets.keyReady")} onClose={onClose}>
        <Copyable label={t("secrets.value")} hint={t("tokens.shownOnce")} text={key} />
        <div className="actions">
          <Button variant="primary" onClick={onClose}>
            {t("secrets.keyCopied")}
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog
      staysOpen
      title={t("secrets.generate")}
      action={t("common.create")}
      change={store}
      fields={["name"]}
      onSubmit={(values) => store.mutateAsync({ name: values.text("name"), value: key })}
      onClose={onClose}
    >
      <TextField required code name="name" label={t("secrets.keyName")} hint={t("secrets.keyNameHint")} />
    </FormDialog>
  );
}
