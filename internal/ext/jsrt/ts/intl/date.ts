// Intl.DateTimeFormat: figures in the locales of ./locales.ts, and words in American English.

import { missing } from "../engine/builtins.ts";
import { bind } from "../engine/go.ts";
import { type Customs, chooseCustoms, never, refuseOptions } from "./locales.ts";

type Options = Intl.DateTimeFormatOptions;
type Part = { type: string; value: string };
/** A field, the text between fields, or nothing. */
type Piece = Part | string | undefined;

const zoneAt = bind<(zone: string, time: number) => { abbreviation: string; offset: number }>("intl.zoneAt");
const localZone = bind<() => string>("intl.localZone");

const narrowSpace = "\u202f";
const months = "January February March April May June July August September October November December".split(" ");
const weekdays = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

export const dateFields: Options = { year: "numeric", month: "numeric", day: "numeric" };
export const timeFields: Options = { hour: "numeric", minute: "numeric", second: "numeric" };

const dateStyles: Record<string, Options> = {
	full: { ...dateFields, month: "long", weekday: "long" },
	long: { ...dateFields, month: "long" },
	medium: { ...dateFields, month: "short" },
	short: { ...dateFields, year: "2-digit" },
};

function timeStyle(style: Options["timeStyle"]): Options {
	if (style === "short") return { hour: "numeric", minute: "numeric" };
	return style ? { ...timeFields, ...(style !== "medium" && { timeZoneName: "short" }) } : {};
}

export const hasDate = (o: Options) => Boolean(o.weekday ?? o.year ?? o.month ?? o.day ?? o.dateStyle);
export const hasTime = (o: Options) =>
	Boolean(o.hour ?? o.minute ?? o.second ?? o.fractionalSecondDigits ?? o.timeStyle);

const limits = {
	era: never,
	dayPeriod: never,
	calendar: /^gregory$/,
	numberingSystem: /^latn$/,
	timeStyle: /^(short|medium|long)$/,
	timeZoneName: /^(short|shortOffset|longOffset)$/,
};

/** Whether the options ask for nothing but a whole date, a time or both, in the usual figures. */
function isPlain(o: Options, customs: Customs): boolean {
	const date = [o.year, o.month, o.day].join();
	const time = [o.hour, o.minute, o.second].join();
	return (
		!(o.weekday ?? o.dateStyle ?? o.timeStyle ?? o.timeZoneName ?? o.fractionalSecondDigits) &&
		/^(,,|numeric,(numeric,numeric|2-digit,2-digit))$/.test(date) &&
		/^(,,|numeric,numeric,numeric|2-digit,2-digit,(2-digit)?)$/.test(time) &&
		(Boolean(customs.halves) || !cycleOf(o, customs).startsWith("h1"))
	);
}

function cycleOf({ hour12, hourCycle }: Options, customs: Customs): string {
	if (hour12 !== undefined) return hour12 ? "h12" : "h23";
	return hourCycle ?? (customs.halves ? "h12" : "h23");
}

function join(separator: string, ...groups: (Piece | Piece[])[]): Piece[] {
	return groups
		.map((group) => [group].flat().filter(Boolean))
		.filter((group) => group.length > 0)
		.flatMap((group, i) => (i > 0 ? [separator, ...group] : group));
}

function numeric(type: string, value: number, style: string | undefined, pad = false): Part | undefined {
	return style === undefined
		? undefined
		: { type, value: pad || style === "2-digit" ? String(value % 100).padStart(2, "0") : String(value) };
}

function named(type: string, name = "", style: string | undefined): Part | undefined {
	return style === undefined ? undefined : { type, value: name.slice(0, { short: 3, narrow: 1 }[style]) };
}

export class DateTimeFormat {
	readonly #options: Options;
	readonly #customs: Customs;

	constructor(locales?: unknown, given: Options = {}) {
		const fields = hasDate(given) || hasTime(given) ? {} : dateFields;
		this.#options = { ...given, ...fields, ...dateStyles[given.dateStyle ?? ""], ...timeStyle(given.timeStyle) };
		refuseOptions("Intl.DateTimeFormat", given, limits);
		this.#customs = chooseCustoms("Writing a date", locales, (customs) => isPlain(this.#options, customs));
		this.#zoneAt(0);
	}

	format = (date?: Date | number): string =>
		this.formatToParts(date)
			.map((part) => part.value)
			.join("")
			.replaceAll(narrowSpace, " "); // as V8 does, for the sake of code that parses the result

	formatRange = missing("Intl.DateTimeFormat's formatRange");

	formatToParts(date: Date | number = Date.now()): Part[] {
		if (Number.isNaN(Number(date))) throw new RangeError("Invalid time value");
		const zone = this.#zoneAt(Number(date));
		const clock = new Date(Number(date) + zone.offset * 1000); // its UTC fields are the zone's own
		const { year, month, day, hour, minute, timeZoneName } = this.#options;
		const name = timeZoneName && { type: "timeZoneName", value: zoneName(zone, timeZoneName) };
		const between = month === "long" ? " at " : this.#customs.glue;
		const weekdayOnly = !(month ?? day ?? year);
		const wholeTime = hour && (minute ?? cycleOf(this.#options, this.#customs) < "h2");
		return join(weekdayOnly && wholeTime ? " " : between, this.#date(clock), join(" ", this.#time(clock), name)).map(
			(piece) => (typeof piece === "string" ? { type: "literal", value: piece } : (piece as Part)),
		);
	}

	resolvedOptions() {
		const hourCycle = cycleOf(this.#options, this.#customs);
		return {
			locale: this.#customs.tag,
			calendar: "gregory",
			numberingSystem: "latn",
			...this.#options,
			...(this.#options.hour && { hourCycle, hour12: hourCycle < "h2" }),
			timeZone: this.#options.timeZone ?? localZone(),
		};
	}

	#zoneAt(time: number) {
		const { timeZone = "" } = this.#options;
		try {
			return zoneAt(/^utc$/i.test(timeZone) ? "UTC" : timeZone, time);
		} catch {
			throw new RangeError(`Invalid time zone specified: ${timeZone}`);
		}
	}

	#date(clock: Date): Piece[] {
		const options = this.#options;
		const pattern = this.#customs.date;
		const inWords = /long|short|narrow/.test(options.month ?? "");
		const weekday = named("weekday", weekdays[clock.getUTCDay()], options.weekday);
		const y = numeric("year", clock.getUTCFullYear(), options.year);
		const M = inWords
			? named("month", months[clock.getUTCMonth()], options.month)
			: numeric("month", clock.getUTCMonth() + 1, options.month, pattern.includes("MM"));
		const d = numeric("day", clock.getUTCDate(), options.day, pattern.includes("dd"));
		if (!M) return join(" ", y, d, weekday);
		if (inWords) return join(", ", weekday, join(d ? ", " : " ", join(" ", M, d), y));
		const fields = (pattern.match(/y|M+|d+/g) ?? []).map((field) => ({ y, M, d })[field.charAt(0)]);
		return join(", ", weekday, join(/[^yMd]+/.exec(pattern)?.[0] ?? "", ...fields));
	}

	#time(clock: Date): Piece[] {
		const { hour, minute, second, fractionalSecondDigits: places } = this.#options;
		const { time: pattern, halves } = this.#customs;
		const cycle = cycleOf(this.#options, this.#customs);
		const twelve = cycle < "h2";
		const hours = clock.getUTCHours();
		const shown = { h11: hours % 12, h12: hours % 12 || 12, h24: hours || 24 }[cycle] ?? hours;
		const time = join(
			pattern.slice(-1),
			numeric("hour", shown, hour, !twelve && pattern.startsWith("HH")),
			numeric("minute", clock.getUTCMinutes(), minute && "numeric", Boolean(hour ?? second)),
			numeric("second", clock.getUTCSeconds(), second && "numeric", Boolean(minute)),
		);
		const fraction = places && {
			type: "fractionalSecond",
			value: String(clock.getUTCMilliseconds()).padStart(3, "0").slice(0, places),
		};
		return join(
			narrowSpace,
			join(".", time, fraction),
			twelve && hour ? { type: "dayPeriod", value: halves?.[hours < 12 ? 0 : 1] ?? "" } : undefined,
		);
	}
}

/** American English has abbreviations only for UTC and its own zones. */
function zoneName({ abbreviation, offset }: ReturnType<typeof zoneAt>, style: string): string {
	const known = abbreviation === "UTC" || (offset < 0 && /^(AK|[AECMPH])[SD]T$/.test(abbreviation));
	if (known && !style.endsWith("Offset")) return abbreviation;
	const [hours = "", minutes] = new Date(Math.abs(offset) * 1000).toISOString().slice(11).split(":");
	const amount =
		style === "longOffset" ? `${hours}:${minutes}` : `${Number(hours)}${minutes === "00" ? "" : `:${minutes}`}`;
	return offset === 0 && style === "short" ? "GMT" : `GMT${offset < 0 ? "-" : "+"}${amount}`;
}
