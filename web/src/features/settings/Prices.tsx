import { t } from "i18next";
import { Coins, Plus } from "lucide-react";
import { useState } from "react";
import { useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Settings } from "@/api/types";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { DOLLARS, SuggestField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Price } from "@/ui/format";
import { Section, Table } from "@/ui/layout";
import { Callout, Empty } from "@/ui/states";
import { useConfigureAtOnce, useConfigureInDialog } from "./conflict";
import { RemoveCell } from "./RemoveCell";

const RATES = ["input", "output", "cache_read", "cache_write"] as const;

export function Prices({ settings }: { settings: Settings }) {
  const can = useCan();
  const isLocked = settings.quota.max_monthly_cost_usd != null && !can.runServer;
  const [isAdding, setAdding] = useState(false);
  const configure = useConfigureAtOnce();
  const entries = Object.entries(settings.prices);
  const columns = [t("agents.model"), ...RATES.map((it) => t(`limits.price.${it}`)), ""];
  const remove = (model: string) =>
    configure.mutate({
      seen: settings,
      change: { prices: Object.fromEntries(entries.filter(([it]) => it !== model)) },
    });
  const addButton = can.configure && !isLocked && (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      {t("limits.addPrice")}
    </Button>
  );

  return (
    <Section title={t("limits.prices")} hint={t("limits.pricesHint")} action={addButton}>
      {isLocked && <Callout>{t("limits.pricesLocked")}</Callout>}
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
                  <Price usd={price[rate] ?? price.input} />
                </td>
              ))}
              {isLocked ? <td /> : <RemoveCell busy={configure.isPending} onRemove={() => remove(model)} />}
            </tr>
          ))}
        </Table>
      )}
      {isAdding && <PriceDialog settings={settings} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function PriceDialog({ settings, onClose }: { settings: Settings; onClose: () => void }) {
  const models = useRead("server.diagnostics", {}).data?.models ?? [];
  const configure = useConfigureInDialog(settings);
  const submit = (values: Values) => {
    const [input = 0, output = 0, cache_read, cache_write] = RATES.map(values.number);
    return configure.save((seen) => ({
      prices: { ...seen.prices, [values.text("model")]: { input, output, cache_read, cache_write } },
    }));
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
