/** Arguments as Python writes them. */

export const size = ([rows, columns]: number[]) =>
  rows === columns ? `${rows}` : `(${rows}, ${columns})`;

export const keywords = (given: Record<string, string | false>) =>
  Object.entries(given)
    .map(([name, text]) => (text ? `, ${name}=${text}` : ""))
    .join("");
