// Names and compares computed colours as a person would.

export interface Colour {
  name: string;
  hex: string;
  /** It is neither white, grey nor black. */
  vivid: boolean;
  /** From 0 for black to 1 for white. */
  lightness: number;
}

/** Each name holds up to its hue, in degrees. */
const HUES: [number, string][] = [
  [15, 'red'], [42, 'orange'], [70, 'yellow'], [165, 'green'], [195, 'cyan'], [255, 'blue'], [305, 'purple'], [345, 'pink'], [360, 'red'],
];

/** Reads rgb() or rgba(). A colour that is almost transparent is none. */
export function colourOf(computed: string): Colour | undefined {
  const [red, green, blue, alpha = 1] = (computed.match(/[\d.]+/g) ?? []).map(Number);
  if (!computed.startsWith('rgb') || alpha < 0.1) return undefined;
  const most = Math.max(red, green, blue);
  const least = Math.min(red, green, blue);
  const lightness = (most + least) / 510;
  const hex = `#${[red, green, blue].map((part) => Math.round(part).toString(16).padStart(2, '0')).join('')}`;
  const vivid = most - least > 40;
  if (!vivid) return { name: greyName(lightness), hex, vivid, lightness };

  const radians = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const hue = ((radians * 180) / Math.PI + 360) % 360;
  const base = HUES.find(([upTo]) => hue <= upTo)?.[1] ?? 'red';
  if (lightness < 0.35 && base === 'orange') return { name: 'brown', hex, vivid, lightness };
  const shade = lightness < 0.22 ? 'dark ' : '';
  return { name: (lightness > 0.78 ? 'light ' : shade) + base, hex, vivid, lightness };
}

function greyName(lightness: number): string {
  if (lightness > 0.93) return 'white';
  return lightness < 0.13 ? 'black' : 'grey';
}

/** Returns how much a computed colour covers, from 0 to 1. */
export function opacityOf(computed: string): number {
  const stated = /^rgba\(.*, ([\d.]+)\)$/.exec(computed) ?? /\/ ([\d.]+)\)$/.exec(computed);
  return stated ? Number(stated[1]) : 1;
}

/** Two colours whose red, green and blue all differ by less than this, of 255, look the same. */
const LEAST_SEEN = 8;

/** Reports whether text of one computed colour could not be read on the other. */
export function areAlike(a: string, b: string): boolean {
  if (!a.startsWith('rgb(') || !b.startsWith('rgb(')) return a === b;
  const [first, second] = [a, b].map((colour) => colour.slice('rgb('.length, -1).split(',').map(Number));
  return first.every((part, index) => Math.abs(part - second[index]) < LEAST_SEEN);
}
