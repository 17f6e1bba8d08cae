// Intl.DateTimeFormat in English. The locale decides the order of a numeric date and the kind of clock.

import { bind } from "../engine/go.ts";

type Options = Intl.DateTimeFormatOptions;
type Part = { type: string; value: string };
/** A field, the text between fields, or nothing. */
type Piece = Part | string | undefined;

const zoneAt = bind<(zone: string, time: number) => { abbreviation: string; offset: number }>("intl.zoneAt");
const localZone = bind<() => string>("intl.localZone");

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

/** How a locale writes a date in numbers. */
interface Custom {
	order: "mdy" | "dmy" | "ymd";
	separator: string;
	hour12: boolean;
}

function customOf(locale: string): Custom {
	if (/^en-CA/.test(locale)) return { order: "ymd", separator: "-", hour12: true };
	if (/^(sv|lt)\b/.test(locale)) return { order: "ymd", separator: "-", hour12: false };
	if (/^en-GB/.test(locale)) return { order: "dmy", separator: "/", hour12: false };
	return { order: "mdy", separator: "/", hour12: true };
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
	readonly #custom: Custom;

	constructor(locales?: unknown, given: Options = {}) {
		const fields = hasDate(given) || hasTime(given) ? {} : dateFields;
		this.#options = { ...given, ...fields, ...dateStyles[given.dateStyle ?? ""], ...timeStyle(given.timeStyle) };
		this.#custom = customOf(String([locales].flat()[0]));
		this.#zoneAt(0);
	}

	format = (date?: Date | number): string =>
		this.formatToParts(date)
			.map((part) => part.value)
			.join("");

	formatToParts(date: Date | number = Date.now()): Part[] {
		if (Number.isNaN(Number(date))) throw new RangeError("Invalid time value");
		const zone = this.#zoneAt(Number(date));
		const clock = new Date(Number(date) + zone.offset * 1000); // its UTC fields are the zone's own
		const { month, timeZoneName } = this.#options;
		const name = timeZoneName && { type: "timeZoneName", value: zoneName(zone, timeZoneName) };
		const between = month === "long" ? " at " : this.#custom.order === "ymd" && !this.#custom.hour12 ? " " : ", ";
		const weekdayOnly = !(month ?? this.#options.day ?? this.#options.year);
		return join(weekdayOnly ? " " : between, this.#date(clock), join(" ", this.#time(clock), name)).map((piece) =>
			typeof piece === "string" ? { type: "literal", value: piece } : (piece as Part),
		);
	}

	resolvedOptions() {
		return {
			locale: "en-US",
			calendar: "gregory",
			numberingSystem: "latn",
			...this.#options,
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
		const { order, separator } = this.#custom;
		const inWords = /long|short|narrow/.test(options.month ?? "");
		const pad = order !== "mdy" && !inWords;
		const weekday = named("weekday", weekdays[clock.getUTCDay()], options.weekday);
		const y = numeric("year", clock.getUTCFullYear(), options.year);
		const m = inWords
			? named("month", months[clock.getUTCMonth()], options.month)
			: numeric("month", clock.getUTCMonth() + 1, options.month, pad);
		const d = numeric("day", clock.getUTCDate(), options.day, pad);
		if (!inWords)
			return join(", ", weekday, join(separator, ...{ mdy: [m, d, y], dmy: [d, m, y], ymd: [y, m, d] }[order]));
		return join(", ", weekday, order === "dmy" ? join(" ", d, m, y) : join(d ? ", " : " ", join(" ", m, d), y));
	}

	#time(clock: Date): Piece[] {
		const { hour, minute, second, fractionalSecondDigits: places, hourCycle, hour12 } = this.#options;
		const twelve = hour12 ?? (hourCycle ? hourCycle < "h2" : this.#custom.hour12);
		const hours = clock.getUTCHours();
		const time = join(
			":",
			numeric("hour", twelve ? hours % 12 || 12 : hours, hour, !twelve),
			numeric("minute", clock.getUTCMinutes(), minute, Boolean(hour ?? second)),
			numeric("second", clock.getUTCSeconds(), second, Boolean(minute)),
		);
		const fraction = places && {
			type: "fractionalSecond",
			value: String(clock.getUTCMilliseconds()).padStart(3, "0").slice(0, places),
		};
		return join(
			" ",
			join(".", time, fraction),
			twelve && hour ? { type: "dayPeriod", value: hours < 12 ? "AM" : "PM" } : undefined,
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
	return offset === 0 ? "GMT" : `GMT${offset < 0 ? "-" : "+"}${amount}`;
}
