export function page(title: string, ...sections: string[]): string {
  return `${[`# ${title}`, "<!-- Written by `npm run docs`. Edit scripts/docs, or the schemas. -->", ...sections].join("\n\n")}\n`;
}

export function table(head: string[], rows: string[][]): string {
  const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [row(head), `|${"---|".repeat(head.length)}`, ...rows.map(row)].join("\n");
}

export function code(text: string): string {
  return `\`${text}\``;
}
