// The global Intl, and the methods of dates, numbers and strings that are defined by it.

import { missing } from "../engine/builtins.ts";
import { callable } from "../engine/callable.ts";
import { DateTimeFormat, dateFields, hasDate, hasTime, timeFields } from "./date.ts";
import { getCanonicalLocales, supportedLocalesOf } from "./locales.ts";
import { NumberFormat } from "./number.ts";
import { Collator, ListFormat, PluralRules, RelativeTimeFormat, Segmenter } from "./text.ts";

export { compareText } from "./text.ts";

type DateOptions = Intl.DateTimeFormatOptions;

export { namespace as Intl };

const namespace = {
	DateTimeFormat: Object.assign(callable(DateTimeFormat), { supportedLocalesOf }),
	NumberFormat: Object.assign(callable(NumberFormat), { supportedLocalesOf }),
	Collator: callable(Collator),
	Segmenter,
	PluralRules,
	ListFormat,
	RelativeTimeFormat,
	getCanonicalLocales,
	...Object.fromEntries(["DisplayNames", "Locale", "supportedValuesOf"].map((name) => [name, missing(`Intl.${name}`)])),
};

/** Makes a method that shows `defaults` unless the options name fields of their own. */
function dateMethod(defaults: DateOptions, named: (options: DateOptions) => boolean) {
	return (date: Date, locales?: unknown, options: DateOptions = {}): string => {
		if (Number.isNaN(date.getTime())) return "Invalid Date";
		return new DateTimeFormat(locales, named(options) ? options : { ...options, ...defaults }).format(date);
	};
}

export const formatDateTime = dateMethod(
	{ ...dateFields, ...timeFields },
	(options) => hasDate(options) || hasTime(options),
);
export const formatDate = dateMethod(dateFields, hasDate);
export const formatTime = dateMethod(timeFields, hasTime);

export function formatNumber(value: number | bigint, locales?: unknown, options?: Intl.NumberFormatOptions): string {
	return new NumberFormat(locales, options).format(value.valueOf());
}
