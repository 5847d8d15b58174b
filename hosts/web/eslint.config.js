import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

export default ts.config(
  { ignores: ["package/dist", "package/wasm"] },
  { files: ["**/*.js"], extends: [js.configs.recommended], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.ts"], extends: [ts.configs.strictTypeChecked], languageOptions: { parserOptions: { projectService: true } } },
);
