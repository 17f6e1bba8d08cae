// Segmenting and sorting text, and the small English formats.

import { bind } from "../engine/go.ts";
import { refuseOptions, requested, requireAmerican } from "./locales.ts";

const segmentLengths = bind<(text: string, granularity: string) => number[]>("intl.segment");
const collate = bind<(tag: string, a: string, b: string) => number>("intl.compare");

export class Segmenter {
	readonly #granularity: string;

	constructor(_locales?: unknown, options?: Intl.SegmenterOptions) {
		this.#granularity = options?.granularity ?? "grapheme";
	}

	segment(text: unknown) {
		const [input, granularity] = [String(text), this.#granularity];
		function* segments(): Generator<Intl.SegmentData> {
			let index = 0;
			for (const length of segmentLengths(input.toWellFormed(), granularity)) {
				const segment = input.slice(index, index + length);
				yield granularity === "word"
					? { segment, index, input, isWordLike: /[\p{L}\p{N}]/u.test(segment) }
					: { segment, index, input };
				index += length;
			}
		}
		return {
			[Symbol.iterator]: segments,
			containing: (position = 0) =>
				segments().find(({ segment, index }) => position >= index && position < index + segment.length),
		};
	}

	resolvedOptions() {
		return { locale: "en-US", granularity: this.#granularity };
	}
}

const collationLimits = { caseFirst: /^(false|lower)$/, ignorePunctuation: /^false$/, collation: /^default$/ };

export function compareText(a: unknown, b: unknown, locales?: unknown, options?: Intl.CollatorOptions): number {
	if (options) refuseOptions("Comparing text", options, collationLimits);
	const language = requested(locales) ?? "en";
	const strength = { base: "level1", case: "level1-kc-true", accent: "level2", variant: "level3" }[
		options?.sensitivity ?? "variant"
	];
	return collate(`${language}-u-ks-${strength}${options?.numeric ? "-kn-true" : ""}`, String(a), String(b));
}

export class Collator {
	readonly compare: (a: unknown, b: unknown) => number;

	constructor(locales?: unknown, options?: Intl.CollatorOptions) {
		this.compare = (a, b) => compareText(a, b, locales, options);
	}
}

export class PluralRules {
	readonly #ordinal: boolean;

	constructor(locales?: unknown, options?: Intl.PluralRulesOptions) {
		requireAmerican("Intl.PluralRules", locales);
		this.#ordinal = options?.type === "ordinal";
	}

	select(count: number): string {
		if (!this.#ordinal) return Math.abs(count) === 1 ? "one" : "other";
		return (Math.floor(count / 10) % 10 !== 1 && [undefined, "one", "two", "few"][count % 10]) || "other";
	}
}

export class ListFormat {
	readonly #last: string;

	readonly #comma: string;

	constructor(locales?: unknown, { type = "conjunction", style = "long" }: Intl.ListFormatOptions = {}) {
		requireAmerican("Intl.ListFormat", locales);
		this.#last = { conjunction: { long: "and ", short: "& ", narrow: "" }[style], disjunction: "or ", unit: "" }[type];
		this.#comma = type === "unit" && style === "narrow" ? "" : ",";
	}

	format(list: Iterable<string>): string {
		const items = [...list];
		if (items.length < 2) return items.join("");
		return `${items.slice(0, -1).join(`${this.#comma} `)}${items.length > 2 || !this.#last ? this.#comma : ""} ${this.#last}${items.at(-1)}`;
	}
}

export class RelativeTimeFormat {
	readonly #idioms: boolean;

	constructor(locales?: unknown, options: Intl.RelativeTimeFormatOptions = {}) {
		requireAmerican("Intl.RelativeTimeFormat", locales);
		refuseOptions("Intl.RelativeTimeFormat", options, { style: /^long$/ });
		this.#idioms = options.numeric === "auto";
	}

	format(count: number, units: string): string {
		const unit = units.replace(/s$/, "");
		const special = { day: ["yesterday", "today", "tomorrow"], second: [undefined, "now"] }[unit];
		const usual =
			unit === "hour" || unit === "minute"
				? [undefined, `this ${unit}`]
				: ["last", "this", "next"].map((word) => `${word} ${unit}`);
		const amount = `${Math.abs(count).toLocaleString("en")} ${unit}${Math.abs(count) === 1 ? "" : "s"}`;
		return (
			(this.#idioms && (special ?? usual)[count + 1]) ||
			(count < 0 || Object.is(count, -0) ? `${amount} ago` : `in ${amount}`)
		);
	}
}
