import "@/ui/styles/index.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "@/app/App";
import { applyPreferences } from "@/ui/preferences";
import { showError } from "@/ui/Toast";

// If a language cannot be fetched, the app starts in English and says so.
void applyPreferences()
  .catch(showError)
  .then(() =>
    createRoot(document.getElementById("root")!).render(
      <StrictMode>
        <App />
      </StrictMode>,
    ),
  );
