import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

const forbidImports = (group, message) => ({ "no-restricted-imports": ["error", { patterns: [{ group, message }] }] });

export default defineConfig(
  { ignores: ["dist", "test-results", "src/api/schema.d.ts"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { eqeqeq: ["error", "always", { null: "ignore" }] },
  },
  {
    files: ["src/**"],
    plugins: { "react-hooks": hooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "Text stays text." },
      ],
    },
  },
  {
    files: ["src/**"],
    ignores: ["src/api/**"],
    rules: { "no-restricted-globals": ["error", "fetch", "EventSource", "WebSocket", "XMLHttpRequest"] },
  },
  {
    files: ["src/features/**", "src/ui/**"],
    rules: forbidImports(["@/features/**", "@/app/**", "../**"], "Only app/ puts features together."),
  },
  {
    files: ["src/api/**"],
    rules: forbidImports(["@/**", "../**"], "api/ knows nothing of what is drawn."),
  },
);
