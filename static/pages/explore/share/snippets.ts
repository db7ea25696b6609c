/** One request to the API, as a curl command or a Python program that runs as it is. */

/** `file` is a name to save under. */
export type Request = { url: string; input?: object; file: string };

/** Linux refuses a single argument of more than 128 KB. */
const LONGEST_ARGUMENT = 100_000;

/** For a POSIX shell. */
export function asCurl({ url, input, file }: Request) {
  const command = `curl --fail-with-body ${quoted(url)} -o ${quoted(file)}`;
  if (!input) return command;
  const body = JSON.stringify(input);
  const posting = `${command} \\\n  -H 'Content-Type: application/json'`;
  return body.length > LONGEST_ARGUMENT
    ? `${posting} --data-binary @- <<'JSON'\n${body}\nJSON`
    : `${posting} \\\n  -d ${quoted(body)}`;
}

/** It needs only the standard library. */
export function asPython({ url, input, file }: Request) {
  const asking = input
    ? [
        `body = ${literal(input)}`,
        'request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})',
      ]
    : ["request = Request(url)"];
  return [
    ...(input ? ["import json"] : []),
    "from pathlib import Path",
    "from urllib.request import Request, urlopen",
    "",
    `url = ${literal(url)}`,
    ...asking,
    "with urlopen(request) as reply:",
    `    Path(${literal(file)}).write_bytes(reply.read())`,
    `print("Saved", ${literal(file)})`,
    "",
  ].join("\n");
}

function quoted(text: string) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** JSON is Python, but for three words; strings are matched only to be passed over. */
function literal(value: unknown) {
  const words: Record<string, string> = { true: "True", false: "False", null: "None" };
  return JSON.stringify(value).replace(
    /"(?:[^"\\]|\\.)*"|true|false|null/g,
    (found) => words[found] ?? found,
  );
}
