import js from "@eslint/js";

const used = ["Blob", "console", "document", "performance", "setTimeout", "URL"];

export default [
  js.configs.recommended,
  { languageOptions: { globals: Object.fromEntries(used.map((name) => [name, "readonly"])) } },
  // The type checker finds any undefined name in the adapters and their examples, and their tests fail on one.
  { files: ["**/colyseus/**", "**/orchard/**", "**/rollback/**"], rules: { "no-undef": "off" } },
  // The page's scripts share one scope. The type checker knows the browser's names, and finds any that is undefined.
  { files: ["cmd/internal/web/page/*.js"], languageOptions: { sourceType: "script" }, rules: { "no-undef": "off" } },
];
