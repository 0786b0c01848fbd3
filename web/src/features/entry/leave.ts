import { signOut } from "@/api/client";
import { showError } from "@/ui/Toast";

/** Signs out. Unsent drafts go, and loading the page anew drops all that was read. */
export function leave() {
  signOut().then(() => {
    sessionStorage.clear();
    location.assign("/sign-in");
  }, showError);
}
