import { t } from "i18next";
import type { ReactNode } from "react";
import { useRead } from "@/api/hooks";
import { useCan, useWorkspace } from "@/api/session";
import type { Settings } from "@/api/types";
import { Callout, Loaded } from "@/ui/states";
import { Switch } from "@/ui/Switch";
import { useConfigureAtOnce } from "./conflict";

/** Loads the workspace's settings, which everyone may read and only an admin may change. */
export function WithSettings({ children }: { children: (settings: Settings) => ReactNode }) {
  const isAdmin = useCan().configure;
  const refusal = useWorkspace().role === "admin" ? "settings.needsAdminScope" : "settings.readOnly";
  return (
    <>
      {!isAdmin && <Callout>{t(refusal)}</Callout>}
      <Loaded query={useRead("workspace.settings", {})}>{(settings) => children(settings)}</Loaded>
    </>
  );
}

/** A setting that takes effect as soon as it is switched. */
export function SettingSwitch({
  name,
  settings,
}: {
  name: "paused" | "strict_memory" | "require_second_person";
  settings: Settings;
}) {
  const configure = useConfigureAtOnce();
  return (
    <div className="card padded">
      <Switch
        label={t(`settings.switch.${name}`)}
        checked={configure.isPending ? !!configure.variables.change[name] : settings[name]}
        disabled={!useCan().configure}
        onChange={(isOn) => configure.mutate({ seen: { ...settings, [name]: !isOn }, change: { [name]: isOn } })}
      />
      <p className="muted">{t(`settings.switchHint.${name}`)}</p>
    </div>
  );
}
