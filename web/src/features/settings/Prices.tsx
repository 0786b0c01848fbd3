import { t } from "i18next";
import { Coins } from "lucide-react";
import { useRead, useWrite } from "@/api/hooks";
import type { Settings } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { FormDialog } from "@/ui/Dialog";
import { DOLLARS, SuggestField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Cost } from "@/ui/format";
import { Section, Table } from "@/ui/layout";
import { Empty } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { RemoveCell } from "./RemoveCell";

const RATES = ["input", "output", "cache_read", "cache_write"] as const;

export function Prices({ prices }: Pick<Settings, "prices">) {
  const configure = useAction("workspace.configure");
  const entries = Object.entries(prices);
  const columns = [t("agents.model"), ...RATES.map((it) => t(`limits.price.${it}`)), ""];
  const remove = (model: string) =>
    configure.mutate({ prices: Object.fromEntries(entries.filter(([it]) => it !== model)) });

  return (
    <Section
      title={t("limits.prices")}
      hint={t("limits.pricesHint")}
      action={<AddButton label={t("limits.addPrice")} dialog={PriceDialog} />}
    >
      {entries.length === 0 ? (
        <Empty icon={Coins} title={t("limits.noPrices")} />
      ) : (
        <Table label={t("limits.prices")} columns={columns}>
          {entries.map(([model, price]) => (
            <tr key={model}>
              <th scope="row">
                <code>{model}</code>
              </th>
              {RATES.map((rate) => (
                <td key={rate}>
                  <Cost usd={price[rate] ?? price.input} />
                </td>
              ))}
              <RemoveCell busy={configure.isPending} onRemove={() => remove(model)} />
            </tr>
          ))}
        </Table>
      )}
    </Section>
  );
}

function PriceDialog({ onClose }: { onClose: () => void }) {
  const prices = useRead("workspace.settings", {}).data?.prices;
  const models = useRead("server.diagnostics", {}).data?.models ?? [];
  const configure = useWrite("workspace.configure");
  const submit = (values: Values) => {
    const [input = 0, output = 0, cache_read, cache_write] = RATES.map(values.number);
    return configure.mutateAsync({
      prices: { ...prices, [values.text("model")]: { input, output, cache_read, cache_write } },
    });
  };
  return (
    <FormDialog
      title={t("limits.addPrice")}
      action={t("common.save")}
      change={configure}
      onSubmit={submit}
      onClose={onClose}
    >
      <SuggestField
        required
        code
        suggestions={models}
        name="model"
        label={t("agents.model")}
        hint={t("limits.pricesHint")}
      />
      <div className="fields">
        {RATES.map((rate) => (
          <TextField
            key={rate}
            {...DOLLARS}
            required={!rate.startsWith("cache")}
            name={rate}
            label={t(`limits.price.${rate}`)}
          />
        ))}
      </div>
    </FormDialog>
  );
}
