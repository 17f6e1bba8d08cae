import { failure, show } from "./show.ts";

const date = new Date(Date.UTC(2024, 6, 4, 0, 5, 9, 42));
const plain = (text) => text.replace(/\s/g, " ");
for (const options of [
	{},
	{ dateStyle: "medium", timeStyle: "short" },
	{ dateStyle: "full" },
	{ dateStyle: "long", timeStyle: "medium" },
	{ dateStyle: "short" },
	{ month: "short", day: "numeric" },
	{ month: "long", year: "numeric" },
	{ weekday: "short", hour: "numeric", minute: "2-digit" },
	{ hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23", fractionalSecondDigits: 3 },
	{ year: "numeric", month: "2-digit", day: "2-digit", hour: "2-digit", minute: "2-digit" },
	{ hour: "numeric", timeZone: "America/New_York", timeZoneName: "short" },
	{ timeZone: "Asia/Kolkata", timeZoneName: "short" },
] as Intl.DateTimeFormatOptions[]) {
	show(plain(date.toLocaleString("en-US", { timeZone: "UTC", ...options })));
}
for (const locale of ["en-US", "en-GB", "en-CA", "sv-SE"])
	show(date.toLocaleDateString(locale, { timeZone: "Asia/Shanghai" }));
show(
	date.toLocaleString("sv-SE", { timeZone: "UTC" }),
	date.toLocaleTimeString("en-GB", { timeZone: "UTC" }),
	failure(() => date.toLocaleString("en", { timeZone: "Mars" })),
);
show(Intl.DateTimeFormat("en-US", { timeZone: "UTC" }).formatToParts(date));

for (const options of [
	{},
	{ maximumFractionDigits: 0 },
	{ minimumFractionDigits: 2, maximumFractionDigits: 2, useGrouping: false },
	{ style: "currency", currency: "USD" },
	{ style: "percent", signDisplay: "always" },
	{ notation: "compact" },
	{ notation: "compact", maximumFractionDigits: 1 },
	{ maximumSignificantDigits: 3 },
] as Intl.NumberFormatOptions[]) {
	show(
		[0, 1.005, -0.5, 1234.5678, 999_999, 1e21, 1e-7]
			.map(new Intl.NumberFormat("en-US", options).format)
			.map((text) => text.slice(0, 12)),
	);
}
show(12345n.toLocaleString("en-US"), Number.NaN.toLocaleString("en-US"));

show(
	["b", "A", "a", "é", "Z", "a10", "a9", "_x"].sort((a, b) => a.localeCompare(b)),
	["a10", "A9"].sort(new Intl.Collator("en", { numeric: true }).compare),
);
show(
	"a".localeCompare("Á", "en", { sensitivity: "base" }),
	[...new Intl.Segmenter().segment("é👨‍👩‍👧🇩🇪")].map((s) => s.index),
);
show([...new Intl.Segmenter("en", { granularity: "word" }).segment("it's  so.")].map((s) => [s.segment, s.isWordLike]));
show(
	new Intl.ListFormat("en").format(["a", "b", "c"]),
	[1, 12, 23].map((n) => new Intl.PluralRules("en", { type: "ordinal" }).select(n)),
);
show(
	[-1, 0, 3].map((n) => new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(n, "day")),
	Intl.getCanonicalLocales("EN-us"),
);
