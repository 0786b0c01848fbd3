import { Popover } from "@base-ui/react/popover";
import { t } from "i18next";
import { ChevronDown, Eye, Hammer, ShieldAlert, Workflow } from "lucide-react";
import type { Mode } from "@/api/types";
import { Button } from "@/ui/Button";
import { Menu, MenuChoices } from "@/ui/Menu";

const MODES = ["agent", "plan", "review"] as const;
export const MODE_ICONS = { agent: Hammer, plan: Workflow, review: Eye };

export function ModeMenu({ mode, onChange }: { mode: Mode; onChange: (mode: Mode) => void }) {
  const options = MODES.map((value) => ({
    value,
    label: t(`mode.${value}`),
    hint: t(`mode.hint.${value}`),
    icon: MODE_ICONS[value],
  }));
  const trigger = (
    <Button className="mode-button" icon={MODE_ICONS[mode]} aria-label={t("mode.current", { mode: t(`mode.${mode}`) })}>
      {t(`mode.${mode}`)}
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices label={t("mode.label")} value={mode} options={options} onChange={onChange} />
    </Menu>
  );
}

/** Says that the mode reaches this agent only as a request, and why. */
export function EnforcementBadge() {
  return (
    <Popover.Root>
      <Popover.Trigger className="badge enforcement" data-tone="warn" openOnHover>
        <ShieldAlert />
        {t("mode.notEnforced")}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner side="top" sideOffset={6}>
          <Popover.Popup className="popup popover" aria-label={t("mode.notEnforced")}>
            {t("mode.notEnforcedWhy")}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
