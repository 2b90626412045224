import js from "@eslint/js";

const used = ["Blob", "console", "document", "performance", "setTimeout", "URL"];

export default [js.configs.recommended, { languageOptions: { globals: Object.fromEntries(used.map((name) => [name, "readonly"])) } }];
