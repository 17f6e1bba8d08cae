// The locales that the runtime can write, and the choice among them. What it cannot write as Node does, it refuses.

import { needsNode } from "../engine/builtins.ts";
import { bind } from "../engine/go.ts";

/** How a locale writes dates, times and numbers in figures. Only American English has words too. */
export interface Customs {
	tag: string;
	american: boolean;
	/** The order and least width of the fields y, M and d. */
	date: string;
	/** What stands between the date and the time. */
	glue: string;
	/** The least width of the hour, then the separator. */
	time: string;
	/** The names of the halves of a day, where the clock has twelve hours. */
	halves: string[] | undefined;
	minus: string;
	group: string;
	decimal: string;
	/** Whether a number of four digits has a separator. */
	groupsFour: boolean;
}

type Row = [date: string, glue: string, time: string, signs: string, extra?: { halves?: string; groupsFour?: false }];

const nordic = "\u2212\u00a0,";
const spaced = "-\u00a0,";

/** From Unicode's CLDR 48. A language alone means its first row. The signs are minus, group and decimal. */
const table: Record<string, Row> = {
	"en-US": ["M/d/y", ", ", "HH:", "-,.", { halves: "AM PM" }],
	"en-GB": ["dd/MM/y", ", ", "HH:", "-,."],
	"en-CA": ["y-MM-dd", ", ", "HH:", "-,.", { halves: "a.m. p.m." }],
	"en-AU": ["dd/MM/y", ", ", "HH:", "-,.", { halves: "am pm" }],
	"cs-CZ": ["d. M. y", " ", "H:", spaced],
	"da-DK": ["d.M.y", ", ", "HH.", "-.,"],
	"de-DE": ["d.M.y", ", ", "HH:", "-.,"],
	"es-ES": ["d/M/y", ", ", "H:", "-.,", { groupsFour: false }],
	"fr-FR": ["dd/MM/y", " ", "HH:", "-\u202f,"],
	"id-ID": ["d/M/y", ", ", "HH.", "-.,"],
	"it-IT": ["dd/MM/y", ", ", "HH:", "-.,", { groupsFour: false }],
	"ja-JP": ["y/M/d", " ", "H:", "-,."],
	"lt-LT": ["y-MM-dd", " ", "HH:", nordic],
	"nb-NO": ["d.M.y", ", ", "HH:", nordic],
	"nl-NL": ["d-M-y", ", ", "HH:", "-.,"],
	"pl-PL": ["d.MM.y", ", ", "HH:", spaced, { groupsFour: false }],
	"pt-BR": ["dd/MM/y", ", ", "HH:", "-.,"],
	"ru-RU": ["dd.MM.y", ", ", "HH:", spaced],
	"sv-SE": ["y-MM-dd", " ", "HH:", nordic],
	"tr-TR": ["dd.MM.y", " ", "HH:", "-.,"],
	"uk-UA": ["dd.MM.y", ", ", "HH:", spaced],
	"zh-CN": ["y/M/d", " ", "HH:", "-,."],
};

const canonical = bind<(tag: string) => string>("intl.canonical");
const userLocale = bind<() => string>("scripts.userLocale");
const known = new Map<string, Customs | undefined>();

export function getCanonicalLocales(locales: unknown = []): string[] {
	try {
		return [...new Set([locales].flat().map((tag) => canonical(String(tag))))];
	} catch {
		throw new RangeError("Incorrect locale information provided");
	}
}

function describe(tag: string): Customs | undefined {
	const name = Object.keys(table).find((each) => each === tag || each.startsWith(`${tag}-`));
	if (!name) return undefined;
	const [date, glue, time, [minus = "", group = "", decimal = ""], extra] = table[name] as Row;
	const { halves, groupsFour = true } = extra ?? {};
	return {
		tag,
		american: name === "en-US",
		date,
		glue,
		time,
		halves: halves?.split(" "),
		minus,
		group,
		decimal,
		groupsFour,
	};
}

function customsOf(tag: string): Customs | undefined {
	if (!known.has(tag)) known.set(tag, describe(getCanonicalLocales(tag)[0] ?? ""));
	return known.get(tag);
}

/** The locale that code asks for, if it asks for one. "default" is no language, and a common way not to. */
export function requested(locales: unknown): string | undefined {
	const [first] = [locales ?? []].flat();
	return first === undefined || first === "default" ? undefined : String(first);
}

/** Returns the customs to write by. Code that names no locale gets the user's if they will do, and else American ones. */
export function chooseCustoms(what: string, locales: unknown, willDo: (customs: Customs) => boolean): Customs {
	const tag = requested(locales);
	const customs = customsOf(tag ?? userLocale());
	if (customs && (customs.american || willDo(customs))) return customs;
	if (tag === undefined) return customsOf("en-US") as Customs;
	throw needsNode(`${what} for the locale ${tag}${customs ? " with these options" : ""}`);
}

export function requireAmerican(what: string, locales: unknown): string {
	return chooseCustoms(what, locales, () => false).tag;
}

/** Refuses each option that is named in `allowed` and has a value that its pattern does not match. */
export function refuseOptions(what: string, options: object, allowed: Record<string, RegExp>): void {
	for (const [name, value] of Object.entries(options)) {
		if (value !== undefined && Object.hasOwn(allowed, name) && !allowed[name]?.test(String(value)))
			throw needsNode(`${what} with ${name}: ${JSON.stringify(value)}`);
	}
}

export const never = /(?!)/;

export function supportedLocalesOf(locales: unknown): string[] {
	return getCanonicalLocales(locales).filter(customsOf);
}
