// Intl.NumberFormat: plain numbers in the locales of ./locales.ts, and the other styles in American English.

import { type Customs, chooseCustoms, never, refuseOptions } from "./locales.ts";

type Options = Intl.NumberFormatOptions;
type Part = { type: string; value: string };

const currencySigns: Record<string, string> = {
	USD: "$",
	EUR: "€",
	GBP: "£",
	JPY: "¥",
	INR: "₹",
	CNY: "CN¥",
	KRW: "₩",
	CAD: "CA$",
	AUD: "A$",
	BRL: "R$",
};
const wholeCurrencies = ["JPY", "KRW"];
const compactNames = { short: ["", "K", "M", "B", "T"], long: ["", " thousand", " million", " billion", " trillion"] };

const limits = {
	style: /^(decimal|percent|currency)$/,
	currency: new RegExp(`^(${Object.keys(currencySigns).join("|")}|CHF|SEK|NOK|DKK|PLN|CZK|RUB|SGD)$`, "i"),
	currencyDisplay: /^symbol$/,
	currencySign: /^standard$/,
	notation: /^(standard|compact)$/,
	numberingSystem: /^latn$/,
	roundingMode: /^halfExpand$/,
	roundingPriority: /^auto$/,
	roundingIncrement: never,
	trailingZeroDisplay: /^auto$/,
};

/** A decimal: `digits` times ten to the `exponent`. Rounding starts from the digits that JavaScript prints, as ICU's does. */
class Decimal {
	readonly digits: bigint;
	readonly exponent: number;

	constructor(digits: bigint, exponent: number) {
		this.digits = digits;
		this.exponent = exponent;
	}

	static of(value: number | bigint): Decimal {
		const [, whole, fraction = "", power = "0"] = /(\d+)\.?(\d+)?(?:e(.+))?/.exec(String(value)) ?? [];
		return new Decimal(BigInt(whole + fraction), Number(power) - fraction.length);
	}

	/** The power of ten of the first digit. */
	get magnitude(): number {
		return this.digits === 0n ? 0 : String(this.digits).length + this.exponent - 1;
	}

	shift(places: number): Decimal {
		return new Decimal(this.digits, this.exponent + places);
	}

	round(places: number): Decimal {
		const dropped = -places - this.exponent;
		const unit = 10n ** BigInt(Math.abs(dropped));
		return new Decimal(dropped > 0 ? (this.digits + unit / 2n) / unit : this.digits * unit, -places);
	}

	/** Returns the digits before the point, and at least `least` after it. */
	split(least: number): [string, string] {
		const places = Math.max(-this.exponent, 0);
		const text = String(this.round(places).digits).padStart(places + 1, "0");
		return [
			text.slice(0, text.length - places),
			text
				.slice(text.length - places)
				.replace(/0+$/, "")
				.padEnd(least, "0"),
		];
	}
}

export class NumberFormat {
	readonly #options: Options;

	readonly #customs: Customs;

	constructor(locales?: unknown, options: Options = {}) {
		if (options.style === "currency" && !options.currency)
			throw new TypeError("Currency code is required with currency style.");
		refuseOptions("Intl.NumberFormat", options, limits);
		const { style = "decimal", notation = "standard" } = options;
		this.#customs = chooseCustoms("Writing a number", locales, () => style === "decimal" && notation === "standard");
		this.#options = options;
	}

	format = (value: unknown): string =>
		this.formatToParts(value)
			.map((part) => part.value)
			.join("");

	formatToParts(given: unknown): Part[] {
		const value = typeof given === "bigint" ? given : Number(given);
		const { style, currency = "", signDisplay = "auto" } = this.#options;
		const amount = this.#amount(value);
		const negative = value < 0 || Object.is(value, -0);
		const zero = !amount.some((part) => /[1-9∞]/.test(part.value));
		const signed = { never: false, always: true, exceptZero: !zero, negative: negative && !zero, auto: negative }[
			signDisplay
		];
		const parts = [
			{ type: negative ? "minusSign" : "plusSign", value: !signed ? "" : negative ? this.#customs.minus : "+" },
			{
				type: "currency",
				value: style === "currency" ? (currencySigns[currency.toUpperCase()] ?? `${currency.toUpperCase()}\u00a0`) : "",
			},
			...amount,
			{ type: "percentSign", value: style === "percent" ? "%" : "" },
		];
		return parts.filter((part) => part.value !== "");
	}

	resolvedOptions() {
		return {
			locale: this.#customs.tag,
			numberingSystem: "latn",
			style: "decimal",
			notation: "standard",
			...this.#options,
		};
	}

	#amount(value: number | bigint): Part[] {
		if (Number.isNaN(value)) return [{ type: "nan", value: "NaN" }];
		if (typeof value === "number" && !Number.isFinite(value)) return [{ type: "infinity", value: "∞" }];
		const { style, notation, compactDisplay = "short", minimumIntegerDigits = 1, useGrouping } = this.#options;
		const exact = Decimal.of(value).shift(style === "percent" ? 2 : 0);
		const thousands = (magnitude: number) =>
			notation === "compact" ? Math.min(Math.max(Math.floor(magnitude / 3), 0), 4) : 0;
		// Rounding can carry a number into the next thousand.
		const guess = thousands(exact.magnitude);
		const scale = thousands(this.#round(exact.shift(-3 * guess))[0].magnitude + 3 * guess);
		const [rounded, least] = this.#round(exact.shift(-3 * scale));
		const [whole, fraction] = rounded.split(least);
		const { group, decimal, groupsFour } = this.#customs;
		const digits = whole.padStart(minimumIntegerDigits, "0");
		const usual = groupsFour && notation !== "compact" ? 4 : 5;
		const fewest = { false: Number.POSITIVE_INFINITY, true: 4, always: 4, min2: 5 }[String(useGrouping)] ?? usual;
		const groups = digits.length < fewest ? [digits] : digits.split(/(?=(?:\d{3})+$)/);
		return [
			...groups.flatMap((value, i) => [
				{ type: "group", value: i > 0 ? group : "" },
				{ type: "integer", value },
			]),
			{ type: "decimal", value: fraction && decimal },
			{ type: "fraction", value: fraction },
			{ type: "compact", value: compactNames[compactDisplay][scale] ?? "" },
		];
	}

	/** Returns a number rounded as the options say, and the least number of places to show. */
	#round(number: Decimal): [Decimal, number] {
		const { style, currency = "", notation, minimumFractionDigits: least, maximumFractionDigits: most } = this.#options;
		const { minimumSignificantDigits, maximumSignificantDigits } = this.#options;
		if (minimumSignificantDigits || maximumSignificantDigits) {
			const rounded = number.round((maximumSignificantDigits ?? 21) - number.magnitude - 1);
			return [rounded, (minimumSignificantDigits ?? 1) - rounded.magnitude - 1];
		}
		if (notation === "compact" && least === undefined && most === undefined)
			return [number.round(Math.max(1 - number.magnitude, 0)), 0];
		const usual =
			style === "currency" && notation !== "compact" && !wholeCurrencies.includes(currency.toUpperCase()) ? 2 : 0;
		const places = most ?? Math.max(least ?? 0, style === "currency" || style === "percent" ? usual : 3);
		return [number.round(places), least ?? Math.min(usual, places)];
	}
}
