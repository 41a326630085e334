// Puts a model's call of a tool into a person's words.

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"?`;
/** Finds where each argument begins. It matches quoted texts too, so that nothing inside one is taken for an argument. */
const QUOTED_OR_ARGUMENT = new RegExp(`${QUOTED}| (\\w+)=`, 'g');
/** Finds the names and the values in JSON, which the server may have cut short. A name has a colon after it. */
const JSON_WORD = new RegExp(`(${QUOTED}|[\\w.-]+)(:)?`, 'g');

/** Writes `browser_type textbox "Name" submit=true text="Ann"` as `Type textbox "Name": submit, "Ann"`. */
export function callInWords(call: string): string {
  const starts = [...call.matchAll(QUOTED_OR_ARGUMENT)].filter((match) => match[1]);
  const toolAndTargets = call.slice(0, starts[0]?.index);
  const values = starts.map((start, i) => {
    const json = call.slice(start.index + start[0].length, starts[i + 1]?.index);
    return argumentInWords(start[1], json);
  });

  const action = toolAndTargets.replace(/^(?:browser_)?([a-z])([a-z_]*)(?= |$)/, (_, first: string, rest: string) => {
    return first.toUpperCase() + rest.replaceAll('_', ' ');
  });
  return [action, values.filter(Boolean).join(', ')].filter(Boolean).join(': ');
}

/** A text speaks for itself, a switch is named if it is on, and a number needs its name. */
function argumentInWords(name: string, json: string): string {
  const label = name.replaceAll('_', ' ');
  if (json === 'true') return label;
  if (json === 'false' || json === 'null') return '';
  if (/^-?\d/.test(json)) return `${label} ${json}`;

  const values = [...json.matchAll(JSON_WORD)].filter(([, , colon]) => !colon);
  return values.map(([value]) => value.replaceAll('\\"', '"')).join(' ');
}
