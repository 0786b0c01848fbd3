import { Plus } from "lucide-react";
import { type ComponentType, useState } from "react";
import { useCan } from "@/api/session";
import { Button } from "./Button";

interface Props {
  label: string;
  dialog: ComponentType<{ onClose: () => void }>;
  /** Who sees the button, if not only the workspace's admins. */
  isAllowed?: boolean;
}

export function AddButton({ label, dialog: Dialog, isAllowed }: Props) {
  const [isOpen, setOpen] = useState(false);
  const isAdmin = useCan().configure;
  if (!(isAllowed ?? isAdmin)) return null;
  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && <Dialog onClose={() => setOpen(false)} />}
    </>
  );
}
