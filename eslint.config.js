import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/*", "!resources/", "!resources/web/", "!resources/web/*.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
