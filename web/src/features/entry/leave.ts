import { signOut } from "@/api/client";
import { dropAllKept } from "@/api/tabStorage";
import { showError } from "@/ui/Toast";

/** Signs out. Unsent drafts go, and loading the page anew drops all that was read. */
export function leave() {
  signOut().then(() => {
    dropAllKept();
    location.assign("/sign-in");
  }, showError);
}
