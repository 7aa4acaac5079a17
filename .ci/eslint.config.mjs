// Read by .ci/check-javascript.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-eval": "error", "no-implied-eval": "error", "no-var": "error", "prefer-const": "error" } },
  // An export uses nothing but the language, so that it runs anywhere. Only the other scripts see a browser.
  { files: ["lib/**"], languageOptions: { globals: globals.browser } },
  // The page of `train` puts this script after an export.
  { files: ["**/rulebook.js"], languageOptions: { globals: { explain: "readonly", rulesWith: "readonly", tokenize: "readonly" } } },
  // Every export defines all the operators, whether or not its rules use them.
  { files: ["exports/**"], linterOptions: { reportUnusedDisableDirectives: "off" } },
];
