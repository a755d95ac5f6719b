// Print the licences of the packages that `npm query` lists on standard input. vendoring.sh runs this.
import { readdirSync, readFileSync } from "node:fs";

const holders = new Map();
for (const { name, version, license, licenses, author, path } of JSON.parse(readFileSync(0, "utf8"))) {
  if (name.startsWith("@types/")) continue; // they hold no code
  const files = readdirSync(path).filter((file) => /^(licen[cs]e|notice|copying)([.-]|$)/i.test(file));
  const text =
    files.map((file) => readFileSync(`${path}/${file}`, "utf8").replaceAll("\r", "").trim()).join("\n\n") ||
    `It ships no licence file, and declares ${license ?? licenses[0].type}. ${author?.name ?? author ?? ""}`.trim();
  holders.set(text, (holders.get(text) ?? new Set()).add(`${name}@${version}`));
}
for (const [text, names] of holders) {
  console.log(`==== in ${process.argv[2]}: ${[...names].join(", ")} ====\n\n${text}\n`);
}
